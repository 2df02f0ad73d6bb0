import pytest

from benchmarks.harness.chat_tally import tally

SENT = [["a1", "a2"], ["b1"]]


@pytest.mark.parametrize(
    ("copies", "expected"),
    [
        (["a1 b1 a2", "a1 b1 a2"], (0, 0, 0)),
        (["a1 b1 a2", "a1 a2"], (1, 0, 0)),
        (["a1 b1 b1 a2", "a1 b1 b1 a2"], (0, 1, 0)),
        (["a2 b1 a1", "a2 b1 a1"], (0, 0, 1)),
        (["a1 b1 a2", "b1 a1 a2"], (0, 0, 2)),
    ],
)
def test_the_tally_counts_what_is_lost_doubled_and_misordered(copies, expected):
    assert tally(SENT, [copy.split() for copy in copies]) == expected
