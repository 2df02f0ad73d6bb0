import json
from collections import Counter

import pytest
from click.testing import CliRunner

from server.cli import main

CORPUS = """conv:a| ana bo| [person:ana f 0-0][person:bo m 1-1]
ana| I left early today| [person:bo m 0-0]

"""


def check(*arguments):
    return CliRunner().invoke(main, ["check", *map(str, arguments)])


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "chats.txt"
    path.write_text(CORPUS)
    return path


def test_the_summary_counts_and_quotes_findings(corpus):
    result = check(corpus)
    assert result.exit_code == 0
    assert "1  pronoun-speaker, in 1 conversation." in result.stdout
    assert "a, turn 1: “I” usually means the speaker, ana" in result.stdout
    assert result.stdout.endswith("Checked 1 conversation: 0 errors, 1 warning, 0 notes.\n")


def test_strict_fails_only_on_what_is_reported(corpus):
    assert check(corpus, "--strict").exit_code == 1
    assert check(corpus, "--strict", "--ignore", "pronoun-speaker").exit_code == 0
    assert json.loads(check(corpus, "--json", "--language", "de").stdout) == []


def test_bad_input_names_its_line_and_prints_no_half_list(corpus):
    corpus.write_text(CORPUS + CORPUS.replace("m 0-0]\n\n", "m 5-4]\n\n"))
    result = check(corpus, "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "chats.txt, line 5" in result.stderr


def test_a_misspelt_check_is_refused(corpus):
    assert "There is no check “pronouns”" in check(corpus, "--only", "pronouns").stderr


def test_the_public_corpus_has_its_known_faults(shared_data):
    findings = json.loads(check(shared_data / "contrack", "--json").stdout)
    counts = Counter(finding["check"] for finding in findings)
    known = {
        "split-leak": 24,
        "duplicate-text": 4087 - 3394,
        "changing-members": 1160,
        "changing-property": 179,
        "changing-type": 63,
        "overlapping-span": 116,
        "single-member": 723,
        "repeated-member": 97,
        "nested-group": 11,
        "empty-entity": 1,
        "many-entities": 1,
        "pronoun-gender": 57,
        # The corpus's known faults, and those of further pronouns such as "myself" and "ours".
        "pronoun-number": 436 + 26,
        "pronoun-speaker": 404 + 301 + 17,
    }
    assert {name: counts[name] for name in known} == known
