import json

from click.testing import CliRunner

from enref.conversation import Conversation, Turn
from enref.stats import MAX_BARS, Statistics
from server.cli import main

CHAT = """conv:trip:aug_0| ines omar| [person:ines f 0-0][person:omar m 1-1]
ines| Did Mom like Lisbon| [person:mom f 1-1][location:lisbon s 3-3]
omar| mom said we should go| [person:mom f 0-0][person:we g(ines:omar) 2-2]
ines| Good|
"""


def stats(*arguments):
    return CliRunner().invoke(main, ["stats", *map(str, arguments)])


def test_json_holds_the_counts_and_the_distributions(tmp_path):
    (tmp_path / "train.txt").write_text(CHAT)
    found = json.loads(stats(tmp_path, "--json").stdout)
    counts = [found[key] for key in ("conversations", "turns", "words", "references", "entities")]
    assert counts == [1, 3, 10, 4, 3]
    assert found["splits"] == {"train": 1}
    assert found["references_by_type"] == {"person": 3, "location": 1}
    assert found["most_frequent_spans"] == {"mom": 2, "lisbon": 1, "we": 1}
    assert found["references_per_turn"] == {"0": 1, "2": 2}


def test_figures_are_drawn_to_scale(tmp_path):
    (tmp_path / "a.txt").write_text(CHAT)
    lines = [line.split() for line in stats(tmp_path, "--figures").stdout.splitlines()]
    assert lines[-3:] == [["0", "1", "#" * 20], ["1", "0"], ["2", "2", "#" * 40]]


def test_a_wide_distribution_is_gathered_into_ranges():
    corpus = [Conversation(turns=(Turn("a", "hi"),) * length) for length in (1, 5, 1000)]
    bars = Statistics.of(corpus).figures()[1].bars
    assert len(bars) <= MAX_BARS
    assert bars[0] == ("1–34", 2)
    assert sum(count for _, count in bars) == 3


def test_the_public_corpus_has_its_published_size(shared_data):
    found = json.loads(stats(shared_data / "contrack", "--json").stdout)
    assert (found["conversations"], found["turns"], found["references"]) == (4087, 48333, 117963)
