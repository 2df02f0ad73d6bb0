"""A release holds what people were given, in the wording that they had."""

import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from annotation.guidelines import guidelines_of
from collector.models import Seat
from corpus.models import Chat
from releases.dataset import archive
from releases.dataset.options import METHOD_PARTS
from releases.services import releases
from scenarios.services import revise_scenario
from server.cli import main
from studies.crowd.onboarding import publish_texts
from studies.models import AdmissionSettings, Study, TextVersion
from tests.support.annotating import set_annotation_options
from tests.support.cast import SCENARIO
from tests.support.chatting import finish, talk
from tests.support.desk import furnish_desk
from tests.support.finished_study import INSTRUCTIONS, FinishedStudy
from tests.support.releases import card_of, export, files_of, fill
from tests.support.roles import WizardStudy


def method_of(release):
    files = files_of(release).items()
    return {name[7:]: data.decode() for name, data in files if name.startswith("method/")}


def test_it_holds_each_wording_that_was_used_and_no_other(cast):
    done, usual = FinishedStudy(cast, pairs=1), guidelines_of(cast.study)
    for wording in ("Unused", "Second", "Late"):
        publish_texts(cast.study, consent=f"{wording} consent", instructions=f"{wording} advice")
        set_annotation_options(cast.study, guidelines=f"{wording} rules")
        if wording == "Second":
            done.add_chat(done.recruit(), done.recruit())
    scenario = done.chats[0].scenario_version.scenario
    revise_scenario(
        scenario, replace(SCENARIO, summary="A later story."), chats_wanted=1, by=cast.researcher
    )

    release = export(cast.study)

    method = method_of(release)
    assert [method[f"guidelines-{n}.md"].strip() for n in (1, 2)] == [usual, "Second rules"]
    assert [method[f"instructions-{n}.md"].strip() for n in (1, 2)] == [
        INSTRUCTIONS,
        "Second advice",
    ]
    assert method["consent-2.md"] == "Second consent\n"
    assert "Unused" not in "".join(method.values())
    assert {name for name in method if "Late " in method[name]} == {
        f"study/{name}.md" for name in ("consent", "instructions", "guidelines")
    }
    played = json.loads(method["scenarios.json"])[0]
    assert (played["summary"], played["conversations"]) == (
        "Story number 0.",
        [done.chats[0].public_id],
    )
    assert played["roles"][0]["notes"] == "You forgot to say anything."
    assert "| method/consent-2.md | Consent form, wording 2 | 2 |" in card_of(release)


def test_a_roles_instructions_are_those_of_the_time_of_the_chat(cast):
    study = WizardStudy(cast, instructions="Sound like a machine.")
    room, user, wizard = study.chat()
    talk(room, user, wizard)
    Seat.objects.update(goals_done=list(range(10)))
    chat = finish(room, user, wizard)
    Chat.objects.filter(pk=chat.pk).update(status="accepted")
    cast.study.role_kinds.update(instructions="Sound human.")

    method = method_of(export(cast.study, leave_out=("study",)))

    assert method["role-wizard-1.md"] == "Sound like a machine.\n"
    assert "role-wizard-at-release.md" not in method


def test_work_from_before_versions_were_kept_gets_todays_text_and_the_card_says_so(cast):
    FinishedStudy(cast, pairs=1)
    TextVersion.objects.all().delete()
    release = export(cast.study)
    assert method_of(release)["instructions-at-release.md"].strip() == INSTRUCTIONS
    assert "For 2 of the people, the wording is not recorded" in card_of(release)


def test_what_is_left_out_is_nowhere_and_an_attention_checks_answer_never_is(cast):
    FinishedStudy(cast, pairs=1)
    furnish_desk(cast.study)
    words = {
        "guidelines": max(guidelines_of(cast.study).splitlines(), key=len),
        "instructions": INSTRUCTIONS,
        "consent": "You may stop.",
        "scenarios": "Story number",
        "study": "Pick the fruit.",
        "desk": "Golden Heron",
    }
    for part in METHOD_PARTS:
        release = export(cast.study, leave_out=(part,))
        everything = "".join(method_of(release).values())
        missing = [key for key in words if words[key] not in everything]
        assert missing == ([part, "desk"] if part == "study" else [part])
        assert ("every row of the desk's tables" in card_of(release)) == ("desk" not in missing)
        assert "right_answer: Plum" not in everything
        assert f"The authors left out: {METHOD_PARTS[part].lower()}." in card_of(release)


def test_a_corpus_that_was_only_imported_has_no_method(cast):
    fill(cast.study, [1])
    assert method_of(export(cast.study)) == {}


def test_exporting_over_a_fuller_release_leaves_none_of_it_behind(cast, tmp_path):
    FinishedStudy(cast, pairs=1)
    for options in ({"records": True}, {"leave_out": tuple(METHOD_PARTS)}):
        with releases.open_archive(export(cast.study, **options)) as stream:
            archive.unpack(stream, tmp_path / "out")
    assert {path.name for path in (tmp_path / "out").iterdir() if path.is_dir()} == {
        "figures",
        "tables",
    }


@pytest.mark.parametrize("leave_out", [(), ("consent", "desk")])
def test_a_reader_sets_the_study_up_again_from_the_release(cast, tmp_path, leave_out):
    FinishedStudy(cast, pairs=1)
    furnish_desk(cast.study)
    with releases.open_archive(export(cast.study, leave_out=leave_out)) as stream:
        archive.unpack(stream, tmp_path / "out")

    folder = str(tmp_path / "out" / "method" / "study")
    result = CliRunner().invoke(main, ["study", "apply", folder, "--study", "again", "--yes"])

    assert result.exit_code == 0, result.output
    assert ("masked with x. Put your own" in result.output) == (not leave_out)
    again = Study.objects.get(slug="again")
    assert AdmissionSettings.of(again).instructions == INSTRUCTIONS
    assert (again.scenarios.count(), again.questionnaires.count()) == (2, 1)
    assert again.desk_tables.exists() == (not leave_out)
