import pytest

from enref.conversation import Conversation, Reference, Turn
from enref.errors import EnrefError
from mlassist.engines.comparison.propagation import Accuracy, measure_propagation
from mlassist.engines.comparison.runs import divide
from mlassist.engines.comparison.tables import Table


def chat(text, split=None, id=""):
    return Conversation(id=id, split=split, turns=(Turn("", text, (Reference(0, 1, "a"),)),))


def test_training_sees_neither_dev_nor_an_eval_text_and_copies_are_not_scored():
    kept, scored = chat("a", "train"), chat("b", "eval", "s:aug_0:chat_0")
    others = chat("B!", "train"), chat("c", "dev"), chat("d", "eval", "s:aug_1:chat_0")
    assert divide([kept, scored, *others]) == ([kept], [scored])


def test_tenths_train_on_eight_and_score_the_last():
    training, scored = divide([chat(f"w{n}", id=str(n)) for n in range(20)], by_position=True)
    assert [c.id for c in scored] == ["9", "19"]
    assert {int(c.id) % 10 for c in training} == set(range(8))


@pytest.mark.parametrize(
    ("corpus", "message"),
    [([chat("a")], "no eval split"), ([chat("a", "eval").without_references()], "no references")],
)
def test_a_corpus_with_nothing_to_score_is_refused(corpus, message):
    with pytest.raises(EnrefError, match=message):
        divide(corpus)


def labelled(*labels):
    references = [(Reference(0, 3, label),) if label else () for label in labels]
    return Conversation(turns=tuple(map(Turn, [""] * 3, ["Mom", "Dad", "dad"], references)))


def test_a_missed_entity_shifts_later_ids_unless_the_teacher_supplies_it():
    gold, forced, free = (
        labelled("mom", "dad", "dad"),
        labelled("", "x", "dad"),
        labelled("", "x", "x"),
    )
    spread = measure_propagation([gold], [forced], [free])
    assert spread.by_turn["0"] == spread.by_word["mom"] == Accuracy(1, 0, 0, 0, 0)
    assert spread.by_word["dad"] == Accuracy(2, detected=100, forced=100, free=0, aligned=100)


def test_a_name_stays_text_in_both_formats():
    table = Table("5% of $x", [["model", "b3"], ["a|b_\\input{c}", "1.0"]])
    assert r"| a\|b\_\\input{c} | 1.0 |" in table.markdown()
    assert r"{a\textbar{}b\_\textbackslash{}input\{c\}} & {1.0} \\" in table.latex()
    assert r"\caption{5\% of \$x}" in table.latex()
