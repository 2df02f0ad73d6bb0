from collections import Counter, defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enref import formats
from enref.errors import EnrefError
from enref.splits import Item, draw_splits, find_leaks

corpora = st.lists(st.tuples(st.integers(0, 40), st.integers(0, 200)), max_size=60).map(
    lambda pairs: [Item(f"c{i}", f"s{s}", f"t{t}") for i, (s, t) in enumerate(pairs)]
)


def singles(count, start=0, **fields):
    return [Item(f"c{i}", f"s{i}", f"t{i}", **fields) for i in range(start, start + count)]


@given(corpora, st.integers(), st.floats(0, 0.6), st.floats(0, 0.3))
def test_no_scenario_or_text_straddles_drawn_splits(items, seed, eval_share, dev_share):
    splits = draw_splits(items, eval_share=eval_share, dev_share=dev_share, seed=seed)
    sides = defaultdict(set)
    for item, split in zip(items, splits, strict=True):
        sides[item.scenario].add(split)
        sides[item.text_key].add(split)
    assert all(len(found) == 1 for found in sides.values())
    assert not list(find_leaks(items, splits))
    assert "train" in splits or not items


@given(corpora, st.randoms())
def test_the_order_of_the_corpus_does_not_matter(items, rng):
    shuffled = rng.sample(items, len(items))
    first = dict(zip(items, draw_splits(items), strict=True))
    assert dict(zip(shuffled, draw_splits(shuffled), strict=True)) == first


@given(corpora, st.integers(0, 60), st.integers())
def test_a_grown_corpus_keeps_each_scenario_where_it_was(items, cut, seed):
    old = items[:cut]
    earlier = draw_splits(old)
    kept = [item._replace(split=split) for item, split in zip(old, earlier, strict=True)]
    later = draw_splits(kept + items[cut:], seed=seed)
    by_scenario = {item.scenario: item.split for item in kept}
    for item, split in zip(items, later, strict=True):
        assert by_scenario.get(item.scenario, split) == split


def test_the_shares_are_met_and_the_seed_decides():
    items = singles(200)
    assert Counter(draw_splits(items)) == {"train": 170, "eval": 30}
    assert Counter(draw_splits(items, dev_share=0.1)) == {"train": 150, "dev": 20, "eval": 30}
    assert draw_splits(items, seed=1) != draw_splits(items, seed=2)


@pytest.mark.parametrize(("count", "held_out"), [(1, 0), (2, 1), (3, 1)])
def test_a_tiny_corpus_has_both_splits_where_it_can(count, held_out):
    assert draw_splits(singles(count)).count("eval") == held_out


def test_an_imported_split_does_not_skew_the_share_of_new_chats():
    splits = draw_splits(singles(500, split="train", imported=True) + singles(20, start=500))
    assert Counter(splits[500:]) == {"train": 17, "eval": 3}
    assert set(splits[:500]) == {"train"}


def test_shares_must_leave_room_for_train():
    with pytest.raises(EnrefError, match="leave room for train"):
        draw_splits([], eval_share=0.5, dev_share=0.5)


def test_a_leak_names_both_sides():
    items = [Item("a", "s", "x"), Item("b", "s", "y"), Item("c", "t", "y")]
    assert [str(leak) for leak in find_leaks(items, ["train", "dev", "eval"])] == [
        "b (dev) has the same scenario as a (train)",
        "c (eval) has the same text as b (dev)",
    ]


def test_the_public_split_leaks_and_a_new_draw_does_not(shared_data):
    items = [Item.of(conversation) for conversation in formats.read(shared_data / "contrack")]
    kept = draw_splits(items)
    assert kept == [item.split for item in items]
    assert len(list(find_leaks(items, kept))) == 24
    drawn = draw_splits([item._replace(split=None, imported=False) for item in items])
    assert drawn.count("eval") == round(0.15 * 4087)
    assert not list(find_leaks(items, drawn))
