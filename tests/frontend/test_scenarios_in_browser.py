"""Editing, importing and finding scenarios, while someone else changes them."""

from dataclasses import replace

from playwright.sync_api import expect

from scenarios import services
from scenarios.models import Scenario
from scenarios.spreadsheet import export_scenarios
from studies.models import Role
from tests.support.cast import SCENARIO
from tests.support.live import press_button, serious_accessibility_findings
from tests.support.roles import add_kind
from tests.support.workbooks import workbook

LIST = "/s/trip/scenarios/"
NEWER = replace(SCENARIO, summary="A newer story.")


def preview(page, content, name="s.csv"):
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    page.get_by_label("Spreadsheet").set_input_files(file)
    press_button(page, "Preview")
    expect(page.get_by_role("heading", name="Check the file")).to_be_visible()


def test_the_second_of_two_edits_shows_both_versions(visit, cast):
    scenario = cast.scenario()
    page = visit(cast.researcher, f"{LIST}{scenario.pk}/edit/")
    services.revise_scenario(scenario, NEWER, chats_wanted=8, by=cast.person(Role.RESEARCHER))
    page.get_by_label("Summary").fill("My story.")
    press_button(page, "Save the scenario")

    expect(page.get_by_text("Theirs is: A newer story.")).to_be_visible()
    expect(page.get_by_label("Summary")).to_have_value("My story.")
    press_button(page, "Save the scenario")
    saved = Scenario.objects.get()
    assert (saved.version.summary, saved.chats_wanted) == ("My story.", 8)


def test_an_approval_does_not_undo_anothers_retiring(visit, cast):
    scenario = services.write_scenario(cast.author, SCENARIO)
    page = visit(cast.researcher, f"{LIST}{scenario.pk}/")
    services.retire_scenario(scenario)
    press_button(page, "Approve")

    expect(page.get_by_text("from pending to retired")).to_be_visible()
    assert Scenario.objects.get().status == "retired"


def test_an_older_export_shows_both_versions_and_replaces_only_when_asked(visit, cast):
    scenario = cast.scenario()
    older = export_scenarios(cast.study)
    services.revise_scenario(scenario, NEWER, chats_wanted=3, by=cast.researcher)
    page = visit(cast.researcher, f"{LIST}csv/")
    preview(page, older)

    expect(page.get_by_role("listitem").filter(has_text="come home")).to_contain_text(NEWER.summary)
    expect(page.get_by_label("Leave this row out")).to_be_checked()
    assert serious_accessibility_findings(page) == []
    page.get_by_label("Replace the study's scenario").check()
    press_button(page, "Import")
    assert Scenario.objects.get().version.summary == SCENARIO.summary


def test_a_misspelt_column_is_named_and_the_mended_file_is_imported(visit, cast):
    rows = b"summary,first_name,second_name,First private notes,chats_%s\nA move.,Kim,Lee,Late,9"
    page = visit(cast.researcher, f"{LIST}csv/")
    preview(page, rows % b"wnated")
    expect(page.get_by_text("“chats_wnated”: did you mean chats_wanted?")).to_be_visible()
    assert not Scenario.objects.exists()

    page.go_back()
    preview(page, rows % b"wanted")
    press_button(page, "Import")
    saved = Scenario.objects.get()
    assert (saved.chats_wanted, saved.version.characters[0].notes) == (9, "Late")


def test_an_author_reads_no_other_authors_text_and_is_warned_before_an_edit(visit, cast):
    secret = replace(SCENARIO, summary=f"{SCENARIO.summary} Zanzibar.")
    services.write_scenario(cast.person(Role.AUTHOR), secret)
    own = services.write_scenario(cast.author, SCENARIO)
    services.return_scenario(own, "Leave more open.")
    page = visit(cast.author, f"{LIST}{own.pk}/edit/")
    page.get_by_label("Summary").fill(f"{SCENARIO.summary} Or not.")
    expect(page.get_by_text("This is close to a scenario")).to_be_visible()
    expect(page.locator("main")).not_to_contain_text("Zanzibar")

    press_button(page, "Send for approval")
    expect(page.get_by_text("Awaiting approval")).to_be_visible()
    expect(page.get_by_text("Returned:")).to_have_count(0)

    services.approve_scenario(own)
    page.get_by_role("link", name="Edit").click()
    expect(page.get_by_text("until a researcher approves it again")).to_be_visible()


def test_search_finds_any_script_and_letter_case(visit, cast):
    cast.scenario()
    cast.scenario(replace(SCENARIO, summary="Jörg is late.", topics=["café", "旅行"]))
    page = visit(cast.researcher, LIST)
    for sought in ("café", "旅行", "JÖRG"):
        page.get_by_role("searchbox").fill(sought)
        press_button(page, "Search")
        expect(page.locator(".item-list a")).to_have_text(["Jörg is late."])


def test_a_workbook_with_a_note_below_its_table_is_imported(visit, cast):
    add_kind(cast.study, name="User")
    add_kind(cast.study, name="Wizard")
    header = ["Summary", "First name", "Second name", "First kind", "Second kind", "Comments"]
    rows = [["A move.", "Zoë", "Lee", "user", "wizard"], ["A lost key.", "Kim", "Al", "user"]]
    rows.append([None] * 5 + ["Ask Jo"])
    page = visit(cast.researcher, f"{LIST}csv/")

    preview(page, workbook(ideas=[header, *rows]).read(), "s.xlsx")
    expect(page.get_by_text("A role has no kind in line 3,")).to_be_visible()
    expect(page.get_by_text("Line 3 A lost key.")).to_be_visible()
    press_button(page, "Import")

    assert [s.version.characters[0].name for s in Scenario.objects.order_by("pk")] == ["Zoë", "Kim"]
