"""Deciding in an import's preview, and what a finished import leads to."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from corpus.models import Chat
from frontend.insight.other_data import for_people
from releases.models import Import, Release
from tests.releases.test_imported_logs import ACTS, accept_all
from tests.releases.test_imports import FILE, imported, stored
from tests.support.cast import Cast, client_for
from tests.support.forms import form_in
from tests.support.live import run_queued_jobs, serious_accessibility_findings
from tests.support.releases import conversations_of

DATA = "/s/trip/data"
UPDATE = "Update the preview"
ODD = b"""who,said,at,note
Mira,Is Tobias in?,2024-02-03 09:15,<b>first</b>
Tobias,I am,2024-02-03 09:16,
Mira,Good night,2024-02-03 23:00,
"""


class Preview:
    def __init__(self, cast, name, data):
        self.client = client_for(cast.researcher)
        self.url = self.client.post(
            f"{DATA}/imports/", {"file": SimpleUploadedFile(name, data)}
        ).url

    def page(self):
        run_queued_jobs()
        return self.client.get(self.url)

    def press(self, button, **typed):
        fields = {f"read-{name}": value for name, value in typed.items()}
        form_in(self.page(), button).send(button, **fields)
        return self.page()


def test_a_researcher_maps_cuts_and_hides_a_log_then_undoes_it(visit, celery_worker, tmp_path):
    (tmp_path / "calls.csv").write_bytes(ODD)
    page = visit(Cast().researcher, f"{DATA}/imports/")
    page.get_by_label("File", exact=True).set_input_files(tmp_path / "calls.csv")
    page.get_by_role("button", name="Upload and preview").click()
    expect(page.get_by_role("alert")).to_contain_text("Missing: speaker, text")
    expect(page.get_by_role("alert")).not_to_contain_text("--map")
    expect(page.get_by_text("Needs your choice")).to_be_visible()
    for field, key in (("Speaker", "who"), ("Text", "said"), ("Time", "at")):
        page.get_by_label(field, exact=True).select_option(key)
    page.get_by_role("button", name=UPDATE).click()

    expect(page.get_by_text("Is Tobias in? 3 Feb 2024, 09:15")).to_be_visible()
    assert serious_accessibility_findings(page) == []
    page.get_by_label("Cut at a pause").fill("60")
    page.get_by_label("pseudonyms").check()
    expect(page.get_by_role("button", name="Import 1 conversation")).to_be_hidden()
    page.get_by_label("Cut at a pause").press("Enter")
    page.get_by_role("button", name="Import 2 conversations").click()

    expect(page.get_by_role("link", name="See its 2 chats")).to_be_visible()
    assert "Tobias" not in repr([chat.document for chat in Chat.objects.all()])
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Undo the import").click()
    expect(page.get_by_text("This import was undone")).to_be_visible()


def test_a_split_from_a_files_name_can_be_declined(cast):
    preview = Preview(cast, "usability test 2.csv", ACTS)
    assert "Splits: 1 in eval. The name of a file" in preview.page().text
    assert "in eval." not in preview.press(UPDATE, split="none").text
    preview.press("Import 1 conversation")
    assert cast.study.chats.get().split == ""


def test_a_change_that_no_preview_showed_is_previewed_and_not_stored(cast):
    preview = Preview(cast, "a.csv", ACTS)
    page = preview.press("Import 1 conversation", cut_at_turns="1", keep_meta=["act"])
    assert "Nothing is stored yet" in page.text
    assert not Chat.objects.exists()
    preview.press("Import 2 conversations")
    assert [(c.turns[0].time, c.turns[0].meta) for c in stored(cast.study)] == [
        (None, {"act": "ask"}),
        (None, {"act": "agree"}),
    ]


def test_a_preview_that_someone_replaced_cannot_be_confirmed(cast):
    preview = Preview(cast, "a.csv", ACTS)
    old = form_in(preview.page(), "Import 1 conversation")
    preview.press(UPDATE, pseudonyms="on")
    assert "has moved on" in old.send("Import 1 conversation", follow=True).text
    assert (Import.objects.get().state, Import.objects.get().options.pseudonyms) == (
        "previewed",
        True,
    )


def test_types_are_mapped_and_a_fault_is_skipped(cast):
    faulty = (
        FILE.replace(b"location", b"city") + b"conv:3| a| [person:a f 0-0]\na| Hi| [x:y s 5-4]\n"
    )
    preview = Preview(cast, "a.txt", faulty)
    assert ">skip faulty conversations</a> below" in preview.page().text
    page = preview.press(UPDATE, skip_bad="on")
    assert "1 skipped as faulty" in page.text
    assert "New entity types for the study: city." in page.text
    assert "New entity types" not in preview.press(UPDATE, type_1="location").text
    preview.press("Import 2 conversations")
    assert [r.type for _, r in stored(cast.study)[0].references()] == ["person", "location"]


def test_a_finished_import_leads_to_its_own_chats_and_findings(cast):
    imported(cast, ACTS.replace(b"1,", b"other,"), name="earlier.csv")
    preview = Preview(cast, "a.csv", ACTS + b"2,Mira,Hello there,,,\n")
    page, row = preview.press("Import 2 conversations"), Import.objects.latest("pk")

    def listed(query):
        assert query.replace("&", "&amp;") + '"' in page.text
        rows = preview.client.get(f"/s/trip/chats/{query}").context["rows"]
        return [chat.public_id for chat, *_ in rows]

    assert listed(f"?batch={row.pk}") == ["2", "1"]
    assert listed(f"?batch={row.pk}&finding=phone-number") == ["1"]


def test_a_chats_page_shows_its_data_as_text_and_the_release_form_offers_it(cast):
    imported(cast, ACTS.replace(b"ask", b"<b>ask</b>").replace(b"act", b'"an\tact"'), name="a.csv")
    accept_all(cast)
    client = client_for(cast.researcher)
    page = client.get(f"/s/trip/chats/{cast.study.chats.get().pk}/").text
    assert all(part in page for part in ("3 Feb 2024, 09:15", "&lt;b&gt;ask", "mira@example.org"))

    form_in(client.get(f"{DATA}/releases/new/"), "Make the release").send(meta=["an%09act"])
    run_queued_jobs()
    [released] = conversations_of(Release.objects.get(), "train")
    assert (released.turns[1].time, released.turns[1].meta) == (None, {"an\tact": "agree"})


@pytest.mark.parametrize(
    ("time", "shown"),
    [
        ("2024-02-03", "3 Feb 2024"),
        ("2024-02-03T09:00:00", "3 Feb 2024, 09:00"),
        ("2024-02-03T09:00:07.5Z", "3 Feb 2024, 09:00:07 UTC"),
        ("2024-02-03T09:15:00+01:00", "3 Feb 2024, 09:15 UTC+01:00"),
    ],
)
def test_a_time_is_shown_as_its_file_had_it(time, shown):
    assert for_people(time) == shown
