import io
from dataclasses import replace
from unicodedata import normalize

import pytest
from django.core.files.base import ContentFile

from enref.errors import EnrefError, InputError
from scenarios import spreadsheet
from scenarios.models import Character
from scenarios.services import ScenarioText, retire_scenario, revise_scenario
from scenarios.spreadsheet import export_scenarios, import_scenarios
from tests.support.cast import SCENARIO, Cast, client_for
from tests.support.forms import form_in

HEADER = "summary,first_name,first_gender,second_name,chats_wanted\n"


def imported(cast, content):
    data = content if isinstance(content, bytes) else content.encode()
    return import_scenarios(cast.researcher, io.BytesIO(data), "s.csv")


def stored(cast):
    scenarios = cast.study.scenarios.order_by("pk")
    return [(ScenarioText.of(s.version), s.chats_wanted, s.status) for s in scenarios]


def test_an_export_opens_in_another_study_and_leaves_its_scenarios_alone(cast):
    cast.scenario(replace(SCENARIO, summary='=1+1, said "Inès"\nto Omar'), chats_wanted=7)
    retire_scenario(cast.scenario())
    other = Cast("other")
    other.scenario(replace(SCENARIO, summary="Their own, with the same key."))
    own, table = stored(other), export_scenarios(cast.study)
    assert b"'=1+1" in table
    assert imported(other, table) == (2, 0, 0)
    assert imported(other, table) == (0, 0, 2)
    assert stored(other) == own + stored(cast)


def test_an_edited_export_makes_new_versions(cast):
    scenario = cast.scenario()
    table = export_scenarios(cast.study)
    assert imported(cast, table) == (0, 0, 1)
    assert imported(cast, table.replace(b"early", b"late")) == (0, 1, 0)
    assert ["late" in v.summary for v in scenario.versions.order_by("number")] == [False, True]


def test_a_sheet_as_people_type_it_is_understood(cast):
    imported(
        cast,
        "Our scenarios\n\nScenario;Name 1;Gender 1;Name 2;Gender 2;Topics;Chats wanted\n"
        "A move.;Kim;F;Lee; Male ;Home, work;2,0\n;;;;;;\n",
    )
    roles = Character("Kim", "female"), Character("Lee", "male")
    assert stored(cast) == [(ScenarioText("A move.", roles, ("home", "work")), 2, "approved")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("B,Kim,x,Lee,1", "gender 'x'"),
        ("B,Kim,f,Lee,1.000", "in digits alone, not '1.000'"),
        ("B,Kim,f,Lee,0", "whole number"),
        ("B,Kim,f,kim,1", "different names"),
        (",Kim,f,Lee,1", "Fill in summary, or"),
        ("Total,,,,2", "Fill in first_name and second_name, or delete the row"),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_stored(cast, row, cause):
    with pytest.raises(InputError, match=f"s.csv, line 3: .*{cause}"):
        imported(cast, f"{HEADER}A,Kim,f,Lee,1\n{row}")
    assert stored(cast) == []


def test_a_copied_row_that_keeps_its_key_is_refused(cast):
    cast.scenario()
    table = export_scenarios(cast.study)
    with pytest.raises(InputError, match="line 3: scenario_1 is there twice"):
        imported(cast, table + table.splitlines()[1].replace(b"early", b"late"))


def test_too_many_scenarios_are_refused(cast, monkeypatch):
    monkeypatch.setattr(spreadsheet, "MAX_SCENARIOS", 1)
    with pytest.raises(InputError, match="more than 1 scenarios"):
        imported(cast, f"{HEADER}A,Kim,f,Lee,1\nB,Kim,f,Lee,1")


def test_the_page_imports_explains_and_exports_for_researchers_only(cast):
    page, url = client_for(cast.researcher), "/s/trip/scenarios/csv/"
    assert "Missing: summary" in page.post(url, {"file": ContentFile(b"a,b", "s.csv")}).text
    good = ContentFile(f"{HEADER}A move.,Kim,f,Lee,".encode(), "s.csv")
    assert "1 added" in page.post(url, {"file": good}, follow=True).text
    assert "A move.,Kim,female" in page.get(f"{url}download/").text
    assert client_for(cast.author).get(f"{url}download/").status_code == 403


def test_a_changed_status_is_refused_and_not_ignored(cast):
    cast.scenario()
    with pytest.raises(EnrefError, match="is approved, but the file says retired"):
        imported(cast, export_scenarios(cast.study).replace(b"approved", b"retired"))


def preview(cast, content):
    data = content if isinstance(content, bytes) else content.encode()
    upload = form_in(client_for(cast.researcher).get("/s/trip/scenarios/csv/"), "Preview")
    return upload.send(file=ContentFile(data, "s.csv"))


def keys(cast):
    return list(cast.study.scenarios.order_by("pk").values_list("key", flat=True))


def test_preview_names_the_columns_that_it_ignores_and_stores_nothing_until_confirmed(cast):
    page = preview(
        cast,
        "Summary,First name,Second name,First private notes,chats_wnated,Who wrote it\n"
        "A move.,Kim,Lee,You are late.,9,me",
    )

    assert page.context["sheet"].ignored == {"chats_wnated": "chats_wanted", "Who wrote it": ""}
    assert ("chats_wnated" in page.text, stored(cast)) == (True, [])
    assert "1 added" in form_in(page, "Import").send(follow=True).text
    assert stored(cast)[0][0].roles[0].notes == "You are late."


def test_same_words_with_another_number_of_chats_are_a_change(cast):
    imported(cast, f"{HEADER}A move.,Kim,f,Lee,2")
    assert imported(cast, f"{HEADER}A move.,Kim,f,Lee,5") == (0, 1, 0)
    assert [wanted for _, wanted, _ in stored(cast)] == [5]


def test_row_with_one_word_mended_is_pointed_out_and_can_replace_its_scenario(cast):
    story = "Kim asks Lee to help carry a heavy {} up four flights before the landlord arrives."
    imported(cast, f"{HEADER}{story.format('paino')},Kim,f,Lee,2")

    page = preview(cast, f"{HEADER}{story.format('piano')},Kim,f,Lee,2")

    assert "Replace the study's scenario with it" in page.text
    form_in(page, "Import").send(**{"line-2": page.context["lookalikes"][0].target})
    assert [text.summary for text, *_ in stored(cast)] == [story.format("piano")]


def test_files_own_keys_are_kept_and_find_their_scenario_only_if_it_is_the_same_story(cast):
    header = "key,summary,first_name,second_name\n"
    story = "Kim asks Lee to help carry a heavy piano up four flights"
    imported(cast, f"{header}move 1,{story},Kim,Lee\n,A wedding.,Kim,Lee")
    assert keys(cast) == ["move_1", "scenario_1"]

    assert imported(cast, f"{header}move 1,{story} today,Kim,Lee") == (0, 1, 0)
    assert imported(cast, f"{header}move 1,A flooded cellar.,Kim,Lee") == (1, 0, 0)
    assert keys(cast) == ["move_1", "scenario_1", "scenario_3"]


@pytest.mark.parametrize("names_its_version", [True, False])
def test_older_export_shows_both_versions_and_keeps_the_newer_one(cast, names_its_version):
    scenario = cast.scenario()
    older = export_scenarios(cast.study)
    newer = replace(SCENARIO, summary="A newer story.")
    revise_scenario(scenario, newer, chats_wanted=3, by=cast.researcher)

    page = preview(cast, older if names_its_version else older.replace(b"v1 x3", b""))

    assert ("A newer story." in page.text, "come home early" in page.text) == (True, True)
    form_in(page, "Import").send()
    assert stored(cast)[0][0] == newer


def test_older_export_is_refused_where_there_is_no_preview(cast):
    scenario = cast.scenario()
    older = export_scenarios(cast.study)
    revise_scenario(scenario, SCENARIO, chats_wanted=8, by=cast.researcher)

    with pytest.raises(EnrefError, match="Line 2: scenario_1 has changed since"):
        imported(cast, older)


def test_change_made_during_the_preview_leads_to_a_new_preview(cast):
    scenario = cast.scenario()
    confirmation = form_in(
        preview(cast, export_scenarios(cast.study).replace(b"early", b"late")), "Import"
    )
    revise_scenario(scenario, SCENARIO, chats_wanted=8, by=cast.researcher)

    again = confirmation.send()

    assert "changed since the preview" in again.text
    assert len(again.context["conflicts"]) == 1
    assert stored(cast) == [(SCENARIO, 8, "approved")]


def test_change_from_a_file_keeps_what_the_file_has_no_column_for(cast):
    cast.scenario()
    imported(cast, "study,key,summary,first_name,second_name\ntrip,scenario_1,A move.,Ines,Omar")
    assert stored(cast) == [(replace(SCENARIO, summary="A move."), 3, "approved")]


@pytest.mark.parametrize(("stored_as", "saved_as"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_accents_that_a_program_spells_otherwise_change_nothing(cast, stored_as, saved_as):
    cast.scenario(replace(SCENARIO, summary=normalize(stored_as, "They meet in a café.")))
    table = normalize(saved_as, export_scenarios(cast.study).decode())

    assert imported(cast, table) == (0, 0, 1)
    assert imported(cast, table.replace("trip,scenario_1", ",")) == (0, 0, 1)


def test_a_key_keeps_its_accents_however_they_are_spelt(cast):
    imported(cast, normalize("NFD", "key,summary,first_name,second_name\ncafé 1,A move.,Kim,Lee"))
    assert keys(cast) == ["café_1"]


def test_an_unknown_status_is_quoted(cast):
    with pytest.raises(InputError, match=r"line 2: The status 'draft' must be one of"):
        imported(cast, "summary,first_name,second_name,status\nA move.,Kim,Lee,draft")


def test_a_mended_file_of_the_same_name_and_size_is_read_anew(cast):
    upload = form_in(client_for(cast.researcher).get("/s/trip/scenarios/csv/"), "Preview")
    rows = b"summary,first_name,second_name,chats_%s\nA move.,Kim,Lee,9"

    upload.send(file=ContentFile(rows % b"wnated", "s.csv"))
    form_in(upload.send(file=ContentFile(rows % b"wanted", "s.csv")), "Import").send()

    assert [wanted for _, wanted, _ in stored(cast)] == [9]


def test_two_close_rows_of_one_file_are_shown_side_by_side(cast):
    row = "Kim asks Lee to carry a heavy {} up four flights before the landlord comes.,Kim,f,Lee,2"
    page = preview(cast, f"{HEADER}{row.format('piano')}\n{row.format('organ')}")

    beside = page.text.partition("Line 2 of the file")[2].partition("</li>")[0]
    assert ("heavy piano" in beside, "delete line 2 from the file" in beside) == (True, True)
