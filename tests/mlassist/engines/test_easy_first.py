import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from enref import formats
from enref.conversation import Conversation, Reference, Turn
from enref.errors import EnrefError
from enref.metrics import score
from mlassist.engines import TrainingOptions, load_tracker, train
from mlassist.engines.easy_first import resolver as resolving
from mlassist.engines.easy_first.agenda import Agenda
from mlassist.engines.easy_first.text import Text
from mlassist.engines.easy_first.trace import trace
from tests.support.trackers import PEOPLE, toy_corpus

VARIANTS = {
    "easy-first": ("easy-first", TrainingOptions()),
    "easy-first-pairwise": ("easy-first", TrainingOptions(pairwise_weights=True)),
    "pairwise": ("pairwise", TrainingOptions()),
}


def trained_on(corpus, folder):
    for name, (kind, options) in VARIANTS.items():
        train(kind, corpus, folder / name, options)
    return {name: load_tracker(folder / name) for name in VARIANTS}


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return trained_on(toy_corpus(30, pets=True), tmp_path_factory.mktemp("toy"))


@pytest.mark.parametrize("name", VARIANTS)
def test_each_learner_fits_a_small_corpus_with_its_own_types_and_groups(toy, name):
    unseen = toy_corpus(15, seed=1, pets=True)
    scores = score(unseen, toy[name].predict(c.without_references() for c in unseen))
    assert scores["exact"] > 95
    assert scores["members"] == 100


def story(*lines):
    """Turns in which `doctor/a/f` is a reference to entity a, who is female."""
    turns = []
    for line in lines:
        word, *label = line.split()[0].split("/")
        gender = label and {"f": "female", "m": "male"}[label[1]]
        references = (Reference(0, len(word), label[0], gender=gender),) if label else ()
        turns.append(Turn("", re.sub(r"/\S+", "", line), references))
    return Conversation(turns=tuple(turns))


def test_a_clusters_merged_gender_refuses_a_join_that_pairwise_makes(tmp_path):
    corpus = []
    for pronoun, other in ("she/a/f left", "he/b/m left"), ("he/a/m left", "she/b/f left"):
        doctor = f"doctor/{pronoun.split('/', 1)[1]}"
        corpus += [story(doctor, pronoun), story(pronoun, doctor)] * 3
        corpus.append(story(pronoun, doctor, other))
    models = trained_on(corpus * 3, tmp_path)

    def entities(name, *lines):
        [tracked] = models[name].predict([story(*lines)])
        return [reference.entity for _, reference in tracked.references()]

    lines = "she left", "doctor left", "he left"
    assert entities("pairwise", *lines) == ["doctor", "doctor", "doctor"]
    assert entities("easy-first", *lines) == ["doctor", "doctor", "he"]
    assert entities("easy-first", *lines[1:]) == ["doctor", "doctor"]


def test_gold_mentions_keep_their_spans_and_reveal_nothing_else(toy):
    [gold] = toy_corpus(1, seed=2)
    masked = gold.with_references(
        [Reference(*r.span, "x", "thing") for r in turn.references] for turn in gold.turns
    )
    one, other = toy["easy-first"].predict_from_mentions([gold, masked])
    assert one == other
    assert score([gold], [one])["exact"] == 100


def test_predicting_ignores_the_given_references(toy):
    [gold] = toy_corpus(1, seed=2)
    misleading = gold.with_references([Reference(0, len(t.text), "x")] for t in gold.turns)
    one, other = toy["easy-first"].predict([gold.without_references(), misleading])
    assert one == other


def long_chat(size):
    turns = tuple(turn for chat in toy_corpus(size, seed=3, pets=True) for turn in chat.turns)
    return Conversation(participants=PEOPLE, turns=turns)


def test_scoring_only_the_affected_joins_equals_scoring_them_all(toy):
    model = toy["easy-first"]
    [pairs] = model.pairs_of(Text(long_chat(5)), gold_mentions=True)
    weights = np.random.default_rng(0).normal(size=len(model.link_weights)).astype(np.float32)
    agenda, joins = Agenda(pairs, weights), 0
    for join in agenda.run():
        kept = agenda.scores.copy()
        assert kept[join] == kept.max()
        agenda.score_all()
        np.testing.assert_allclose(kept, agenda.scores, atol=1e-4)
        joins += 1
    assert joins > 10


def test_the_trace_accounts_for_every_join_and_its_score(toy):
    model, chat = toy["easy-first"], long_chat(2)
    joins, [tracked] = list(trace(model, chat)), model.predict([chat])
    entities = {r.entity for _, r in tracked.references()} | {p.entity for p in PEOPLE}
    assert len(joins) == tracked.reference_count + len(PEOPLE) - len(entities)
    for join in joins:
        assert sum(reason.weight for reason in join.reasons) == pytest.approx(join.score, abs=1e-3)
    assert any(r.feature == "gender=same" and r.is_global for j in joins for r in j.reasons)


def test_a_long_document_is_resolved_in_parts_that_all_know_the_participants(toy, monkeypatch):
    monkeypatch.setattr(resolving, "MAX_MENTIONS", 10)
    chat = long_chat(6)
    [tracked] = toy["easy-first"].predict([chat])
    assert score([chat], [tracked])["span"] == 100
    for turn in tracked.turns:
        if turn.text.startswith("I "):
            assert turn.references[0].entity == turn.speaker


TEXTS = st.lists(st.sampled_from("I we she mom rex it , “ ” . 😀 é 東京".split())).map(" ".join)


@given(texts=st.lists(TEXTS, min_size=1, max_size=5), has_speakers=st.booleans())
def test_any_text_gets_valid_references(toy, texts, has_speakers):
    turns = tuple(Turn("ana" * has_speakers, text) for text in texts)
    chat = Conversation(participants=PEOPLE * has_speakers, turns=turns)
    for model in toy.values():
        [tracked] = model.predict([chat])
        assert formats.validated(tracked).turns == tracked.turns


@pytest.mark.parametrize("kind", ["easy-first", "pairwise"])
@pytest.mark.parametrize(
    ("turn", "message"),
    [
        (Turn("", "?!", (Reference(0, 1, "a"),)), "nothing to learn"),
        (Turn("", "mom left", (Reference(0, 3, "a"),)), "referred to twice"),
    ],
)
def test_a_corpus_that_teaches_no_link_is_refused(kind, turn, message, tmp_path):
    with pytest.raises(EnrefError, match=message):
        train(kind, [Conversation(turns=(turn,))] * 6, tmp_path / "model")
    assert not (tmp_path / "model").exists()
