"""The real corpora, with udapi and scorch as independent readers."""

import io
import random

import pytest
import udapi
from scorch import conll, scores

import enref
from tests.enref.formats.samples import read, through, written


@pytest.fixture(scope="module")
def contrack(shared_data):
    return {path: list(enref.read(path)) for path in sorted(shared_data.glob("contrack/*/*.txt"))}


@pytest.fixture(scope="module")
def contrack_test(contrack):
    return [c for found in contrack.values() for c in found if c.split == "eval"]


def in_udapi(text):
    document = udapi.Document()
    document.from_conllu_string(text)
    return document


def udapi_entities(document):
    def place(entity):
        return sorted((m.words[0].root.bundle.number, m.span) for m in entity.mentions)

    return sorted(
        (place(entity), entity.etype, sorted(map(place, entity.split_ante)))
        for entity in document.coref_entities
    )


def in_scorch(data):
    lines = (line.strip() for line in io.StringIO(data.decode()))
    return [[set(chain) for chain in found.values()] for _, found in conll.parse_file(lines)]


def test_all_of_contrack_comes_back_byte_for_byte_through_json_lines(contrack):
    for path, conversations in contrack.items():
        assert written(through(conversations, "jsonl"), "contrack") == (path.read_bytes(), {})
    everything = [conversation for found in contrack.values() for conversation in found]
    assert len(everything) == 4087
    assert sum(conversation.reference_count for conversation in everything) == 117_963


def test_litbank_keeps_every_word_sentence_and_mention(shared_data):
    documents = list(enref.read(shared_data / "litbank"))
    assert len(documents) == 100
    assert sum(len(turn.words) for d in documents for turn in d.turns) == 210_532
    assert sum(document.reference_count for document in documents) == 29_103
    assert sum(len({r.entity for _, r in d.references()}) for d in documents) == 7_927
    data, losses = written(through(documents, "jsonl"), "conll2012")
    assert (read(data, "conll2012"), losses) == (documents, {})


def test_ontogum_keeps_every_mention(shared_data):
    documents = list(enref.read(shared_data / "conll2012"))
    opened = sum(
        line.split("\t")[2].count("(")
        for path in shared_data.glob("conll2012/*.conll")
        for line in path.read_text().splitlines()
        if "\t" in line
    )
    assert sum(document.reference_count for document in documents) == opened
    assert through(documents, "conll2012") == documents


@pytest.mark.parametrize("name", ["court_prince", "interview_shalev", "news_soccer", "vlog_exams"])
def test_gum_keeps_its_rows_and_udapi_finds_the_same_entities(shared_data, name):
    def rows(text):
        links = ("Entity=", "SplitAnte=", "Bridge=", "_")
        cells = [line.split("\t") for line in text.splitlines() if "\t" in line]
        return [(c[:9], {m for m in c[9].split("|") if not m.startswith(links)}) for c in cells]

    def comments(text):
        return sorted(x for x in text.splitlines() if x[:1] == "#" and "global.Entity" not in x)

    path = shared_data / "corefud" / f"GUM_{name}.conllu"
    data, losses = written(through(enref.read(path), "jsonl"), "corefud")
    before, after = path.read_text(), data.decode()
    assert not losses
    assert (rows(after), comments(after)) == (rows(before), comments(before))
    assert after.count("Bridge=") == before.count("Bridge=")
    entities = udapi_entities(in_udapi(after))
    assert entities == udapi_entities(in_udapi(before))
    assert any(members for _, _, members in entities)


def test_friends_has_every_scene_and_mention(shared_data):
    scenes = list(enref.read(shared_data / "friends"))
    for split, counts in {"dev": (122, 3932), "eval": (192, 7050)}.items():
        mentions = [scene.reference_count for scene in scenes if scene.split == split]
        assert (len(mentions), sum(mentions)) == counts


def test_udapi_finds_the_entities_of_contrack(contrack_test):
    data, losses = written(contrack_test, "corefud")
    expected = {}
    for number, conversation in enumerate(contrack_test, 1):
        for turn, reference in conversation.references():
            words = conversation.turns[turn].text[reference.start : reference.end]
            expected.setdefault(f"d{number}.{reference.entity}", []).append(words)
    found = {
        entity.eid: [" ".join(word.form for word in mention.words) for mention in entity.mentions]
        for entity in in_udapi(data.decode()).coref_entities
    }
    assert not losses
    assert {k: sorted(v) for k, v in found.items()} == {k: sorted(v) for k, v in expected.items()}


def test_scorch_gives_our_figures_from_our_conll_files(contrack_test):
    def one_per_span(turn):
        return list({reference.span: reference for reference in turn.references}.values())

    def spoiled(references):
        kept = [reference for reference in references if chance.random() > 0.1]
        return [r.replace(entity="wrong") if chance.random() < 0.2 else r for r in kept]

    def pooled(conversations):
        documents = enumerate(in_scorch(written(conversations, "conll2012")[0]))
        return [{(n, *m) for m in chain} for n, found in documents for chain in found]

    chance = random.Random(0)
    gold = [c.with_references(map(one_per_span, c.turns)) for c in contrack_test[:40]]
    predicted = [c.with_references(spoiled(t.references) for t in c.turns) for c in gold]
    ours = enref.score(gold, predicted, singletons=True, groups=True)
    key, response = pooled(gold), pooled(predicted)
    for name, measure in {"muc": scores.muc, "b3": scores.b_cubed, "ceafe": scores.ceaf_e}.items():
        assert 50 < ours[name] < 95
        assert ours[name] == pytest.approx(100 * measure(key, response)[2], abs=0.01)
