"""The ledger against Prolific's export. A chat pays 0.85, an annotation 0.62, a visit 1.50."""

import csv
import io
from decimal import Decimal

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from enref.errors import EnrefError, InputError
from stewardship.erasure import erase_worker
from studies.api.tokens import issue_token
from studies.crowd.demographics import demographics_of
from studies.crowd.pay_report import pay_summary
from studies.crowd.reconciling.comparison import Comparison
from studies.crowd.reconciling.export import is_same, read_export
from studies.crowd.reconciling.services import reconcile
from studies.crowd.visits import end_abandoned_visits
from studies.models import ErasedParticipant
from studies.pay.earnings import bonus_list, debts, spent, visits_to_check
from studies.pay.payouts import draw_up_payouts, mark_paid
from tests.repeats.test_every_write import changes, stored
from tests.support.cast import client_for
from tests.support.crowd import code_for, page_of, press_finish, record_as, recruit, set_pay, work
from tests.support.exports import HEADER, export_file, export_line
from tests.support.forms import form_in
from tests.support.workbooks import workbook

REVOKED = ("", "CONSENT_REVOKED", "CONSENT_REVOKED")


def came(study, name, *done, finishes=True, **options):
    member = recruit(study, name, **{"submission": f"s-{name}"} | options)
    work(member, *done)
    if finishes:
        press_finish(member)
    return member


def line(name, status, *rest):
    return (f"s-{name}", name, status, *rest)


def export(*lines):
    return read_export(export_file(*lines), "export.csv")


def owed(study):
    return {debt.visit.member.participant_id: str(debt.amount) for debt in debts(study)}


def previewed(cast, *lines):
    page = client_for(cast.researcher).get(page_of(cast.study, "reconcile"))
    return form_in(page, "Preview").send(file=export_file(*lines))


def every_disagreement(study):
    """Fills the study, and returns the file's lines."""
    set_pay(study, screen_out_reward="0.50")
    for name in ("agreed", "waiting", "timed-out", "miscoded", "made-up"):
        came(study, name, "chat", "chat")
    came(study, "returned", "annotation", "annotation")
    for name in ("lucky", "screened", "revoked", "early"):
        came(study, name, "chat")
    came(study, "vanished", "annotation", finishes=False)
    done, early = code_for(study, "completed"), code_for(study, "left_early")
    return [
        line("agreed", "APPROVED", done, "51"),
        line("waiting", "AWAITING REVIEW", done, "DATA_EXPIRED"),
        line("timed-out", "TIMED-OUT"),
        line("miscoded", "AWAITING REVIEW", "NOCODE"),
        line("returned", "RETURNED"),
        line("lucky", "APPROVED", early),
        line("screened", "SCREENED OUT"),
        line("revoked", "RETURNED", *REVOKED),
        line("early", "AWAITING REVIEW", early),
        line("vanished", "RETURNED"),
        line("stray", "APPROVED", done),
        line("browsed", "RETURNED", *REVOKED),
    ]


def test_every_kind_of_disagreement_leaves_the_bonuses_right_to_the_cent(cast, paid_study):
    lines = every_disagreement(paid_study)
    before = stored()

    preview = previewed(cast, *lines)

    assert changes(before, stored()) <= {"Session", "User"}  # The researcher signed in.
    comparison = preview.context["comparison"]
    assert {c.submission_id: c.findings for c in comparison.disagreements} == {
        "s-timed-out": ["unpaid_though_done"],
        "s-miscoded": ["wrong_code"],
        "s-returned": ["unpaid_though_done"],
        "s-lucky": ["approved_unexpectedly"],
        "s-screened": ["screened_out"],
        "s-revoked": ["settled", "consent_revoked"],
        "s-early": ["to_return"],
        "s-vanished": ["settled"],
        "s-stray": ["never_arrived"],
        "s-made-up": ["unknown_to_prolific"],
    }
    assert "£1.00 → £7.32" in preview.text

    page = form_in(preview, "Record").send(keep="0", follow=True)

    assert "s-waiting\ns-miscoded\n</textarea>" in page.text
    assert (
        page_of(paid_study, "erase", paid_study.members.get(participant_id="revoked").pk)
        in page.text
    )
    to_paste, held = draw_up_payouts(paid_study)
    assert bonus_list(to_paste).split() == [
        *("agreed,0.20", "miscoded,0.20", "returned,1.50", "revoked,0.85", "screened,0.35"),
        *("timed-out,1.70", "vanished,0.62", "waiting,0.20"),
    ]
    assert (bonus_list(held), held.is_held_back) == ("made-up,1.70\n", True)
    # Five rewards, a screen-out, the bonuses, and the 0.85 that waits for a return.
    assert spent(paid_study) == 5 * Decimal("1.50") + Decimal("0.50") + Decimal("7.32") + Decimal(
        "0.85"
    )
    assert [visit.submission_id for visit in visits_to_check(paid_study)] == ["s-early"]
    assert pay_summary(paid_study).workers == 11
    assert not paid_study.submissions.filter(submission_id="s-browsed").exists()

    once = stored()
    again = reconcile(paid_study, export(*lines))
    assert (stored(), again.changes) == (once, 0)


def test_demographics_are_kept_only_as_ticked_and_consented_to(paid_study):
    a, b = came(paid_study, "a"), came(paid_study, "b")
    came(paid_study, "declined", consents=False)
    lines = [
        line("a", "APPROVED"),
        line("b", "APPROVED", "", "DATA_EXPIRED"),
        line("declined", "RETURNED"),
    ]
    reconcile(paid_study, export(*lines))
    assert demographics_of(paid_study) == {}

    reconcile(paid_study, export(*lines), keep=["Age", "Fluent languages"])
    languages = {"Fluent languages": "English, Welsh"}
    assert demographics_of(paid_study) == {a.pk: {"Age": "34"} | languages, b.pk: languages}

    reconcile(paid_study, export(*lines), keep=["Age"])
    assert demographics_of(paid_study) == {a.pk: {"Age": "34"}}

    reconcile(paid_study, export(line("a", "APPROVED", *REVOKED)))
    reconcile(paid_study, export(*lines), keep=["Age"])
    assert demographics_of(paid_study) == {}


def test_a_file_brings_no_erased_person_back(paid_study):
    came(paid_study, "stays", "chat", "chat")
    erase_worker(came(paid_study, "goes", "chat", "chat"))
    cost = spent(paid_study)

    found = reconcile(paid_study, export(line("stays", "APPROVED"), line("goes", "APPROVED")))

    assert (found.erased, spent(paid_study)) == (1, cost)
    assert "goes" not in str(stored())


def test_nor_one_who_was_erased_with_no_checksum(cast, paid_study):
    came(paid_study, "stays", "chat", "chat")
    erase_worker(came(paid_study, "goes", "chat", "chat"))
    lines = [line(name, "APPROVED") for name in ("stays", "goes", "stray")]
    assert Comparison(paid_study, export(*lines)).correction == Decimal("1.50")
    ErasedParticipant.objects.all().delete()  # As Enref 0.1 left it.
    cost = spent(paid_study)

    preview = previewed(cast, *lines)
    form_in(preview, "Record").send()

    assert "2 submissions match nobody here" in preview.text
    assert spent(paid_study) == cost
    assert [s.submission_id for s in paid_study.submissions.all()] == ["s-stays"]


@pytest.mark.parametrize("was_uploaded", [False, True])
@pytest.mark.parametrize("status", ["TIMED-OUT", "REJECTED", "SCREENED OUT", None])
def test_no_file_undoes_an_approval_that_was_recorded_by_hand(paid_study, status, was_uploaded):
    member, _ = (came(paid_study, name, "chat", "chat") for name in "ab")
    file = export(line("b", "APPROVED"), *([line("a", status)] if status else []))
    if was_uploaded:
        reconcile(paid_study, file)
    record_as(member, approved=True)

    found = reconcile(paid_study, file)

    assert owed(paid_study)["a"] == "0.20"
    for comparison in (found, Comparison(paid_study)):
        [case] = comparison.disagreements
        assert case.findings == ["recorded_otherwise" if status else "unknown_to_prolific"]
    assert reconcile(paid_study, file).changes == 0
    record_as(member, approved=False)
    assert owed(paid_study)["a"] == "1.70"


def test_a_reward_that_a_list_paid_and_then_prolific_is_shown_as_paid_twice(cast, paid_study):
    member, _ = (came(paid_study, name, "chat", "chat") for name in "ab")
    reconcile(paid_study, export(line("a", "TIMED-OUT"), line("b", "APPROVED")))
    mark_paid(*draw_up_payouts(paid_study))

    preview = previewed(cast, line("a", "APPROVED"), line("b", "APPROVED"))

    for page in (preview, form_in(preview, "Record").send(follow=True)):
        assert [case.findings for case in page.context["comparison"].disagreements] == [
            ["paid_twice"]
        ]
        assert "<strong>£1.50</strong> too much" in page.text
    theirs = client_for(cast.researcher).get(page_of(paid_study, "person", member.pk))
    assert "In Prolific's export: approved." in theirs.text


def test_so_is_one_whose_approval_is_recorded_by_hand(paid_study):
    member = came(paid_study, "a", "chat")
    reconcile(paid_study, export(line("a", "REJECTED")))
    mark_paid(*draw_up_payouts(paid_study))
    record_as(member, approved=True)
    assert [case.paid_twice for case in Comparison(paid_study).disagreements] == [Decimal("0.85")]


@pytest.mark.parametrize(("status", "bonus"), [("APPROVED", "0.20"), ("TIMED-OUT", "1.70")])
def test_no_list_holds_the_reward_of_an_unknown_visit_that_turns_up_active(
    paid_study, status, bonus
):
    for name in "ab":
        came(paid_study, name, "chat", "chat")
    reconcile(paid_study, export(line("a", "APPROVED")))
    for _ in range(2):
        reconcile(paid_study, export(line("a", "APPROVED"), line("b", "ACTIVE")))
        assert owed(paid_study) == {"a": "0.20", "b": "0.20"}

    reconcile(paid_study, export(line("b", status)))
    assert (owed(paid_study)["b"], visits_to_check(paid_study).count()) == (bonus, 0)


def test_an_older_file_undoes_nothing(paid_study):
    came(paid_study, "a", "chat", "chat")
    reconcile(paid_study, export(line("a", "TIMED-OUT")))
    reconcile(paid_study, export(line("a", "APPROVED")))
    assert reconcile(paid_study, export(line("a", "TIMED-OUT"))).outdated == 1
    assert owed(paid_study) == {"a": "0.20"}


def test_an_unpaid_list_that_would_pay_twice_stops_the_whole_file(cast, paid_study):
    came(paid_study, "b", "chat", "chat")
    record_as(came(paid_study, "a", "chat"), approved=False)
    [payout] = draw_up_payouts(paid_study)
    preview = previewed(cast, line("b", "RETURNED"), line("a", "APPROVED"))
    assert "holds a reward that Prolific has paid" in preview.text

    assert "twice, so nothing was recorded" in form_in(preview, "Record").send().text
    assert owed(paid_study) == {}

    mark_paid(payout)
    reconcile(paid_study, export(line("b", "RETURNED"), line("a", "APPROVED")))
    assert (owed(paid_study), str(spent(paid_study))) == ({"b": "1.50"}, "4.05")


def test_an_unknown_id_comes_off_a_list_that_is_made_already(paid_study):
    for name in "ab":
        came(paid_study, name, "chat", "chat")
    came(paid_study, "c", "chat", "chat", platform_study="study2")
    first, second = draw_up_payouts(paid_study)

    found = reconcile(paid_study, export(line("a", "APPROVED")))

    assert (bonus_list(first), bonus_list(second), found.elsewhere) == ("a,0.20\n", "c,0.20\n", 1)
    assert bonus_list(paid_study.payouts.get(is_held_back=True)) == "b,0.20\n"


def test_a_visit_that_began_after_the_export_is_put_right_by_the_next(paid_study):
    for name in "ab":
        came(paid_study, name, "chat", "chat")
    reconcile(paid_study, export(line("a", "APPROVED")))

    found = reconcile(paid_study, export(line("b", "AWAITING REVIEW")))

    assert found.to_approve == ["s-b"]
    assert [bonus_list(p) for p in draw_up_payouts(paid_study)] == ["a,0.20\nb,0.20\n"]


def test_someone_who_did_it_all_and_never_took_the_code_is_paid_once(paid_study, pass_time):
    for name in "ab":
        came(paid_study, name, "chat", "chat", finishes=False)
        pass_time(hours=25)
        end_abandoned_visits()
        if name == "a":
            mark_paid(*draw_up_payouts(paid_study))

    reconcile(paid_study, export(*(line(name, "AWAITING REVIEW", "NOCODE") for name in "ab")))

    assert (Comparison(paid_study).to_approve, owed(paid_study)) == (["s-b"], {"b": "0.20"})


def test_a_link_with_no_submission_id_is_matched_by_its_participant(paid_study):
    came(paid_study, "a", "chat", "chat", submission="")
    lines = [("first", "a", "RETURNED"), ("second", "a", "APPROVED")]
    for _ in range(2):
        assert not reconcile(paid_study, export(*lines)).disagreements
    assert owed(paid_study) == {"a": "0.20"}


def test_a_preview_that_is_out_of_date_records_nothing(cast, paid_study):
    member = came(paid_study, "a", "chat")
    preview = previewed(cast, line("a", "RETURNED"))
    work(member, "annotation")
    assert "has changed since the preview" in form_in(preview, "Record").send().text
    assert owed(paid_study) == {}


def test_the_export_of_another_study_is_refused(paid_study):
    came(paid_study, "a", "chat", "chat")
    with pytest.raises(EnrefError, match="another one"):
        reconcile(paid_study, export(line("z", "APPROVED")))


def test_a_script_previews_records_and_reads(cast, paid_study):
    member = came(paid_study, "a", "chat")
    api = Client(headers={"Authorization": f"Bearer {issue_token(cast.researcher.user, 'pay')}"})

    def post(**fields):
        return api.post(path, {"file": export_file(line("a", "APPROVED"))} | fields)

    path = "/api/studies/trip/pay/reconciliation/"
    preview = post(preview="true").json()
    assert (preview["correction"], preview["columns"]) == ("0.65", ["Age", "Fluent languages"])
    assert post(keep="Height").json()["code"] == "no_such_column"
    assert post(keep="Age", version=preview["version"]).json() == preview
    assert (post().json()["changes"], api.get(path).json()["columns"]) == (0, ["Age"])
    assert api.get(path).json()["disagreements"] == [
        {"submission_id": "s-a", "member": member.pk, "status": "approved"}
        | {"findings": ["approved_unexpectedly"], "correction": "0.00", "bonus": "0.00"}
    ]
    post(keep="")
    assert demographics_of(paid_study) == {}


def test_a_file_that_excel_has_saved_reads_the_same():
    saved = (
        "\ufeffPilot, March;;;;;;;;;\r\n\r\n"
        + HEADER.replace(",", ";").upper()
        + "\r\ns-a;a;Timed out;02.03.2026 10:00;02.03.2026 10:14;841,0;C1;112;34;English, Welsh\r\n"
        + ";;;;;;;;;\r\nTotal;;;;;841;;;;\r\n"
    )
    [found] = read_export(io.BytesIO(saved.encode()), "export.csv").lines
    [clean] = export(line("a", "TIMED-OUT", "C1")).lines
    assert found[:-1] == clean[:-1]
    assert list(found.demographics.values()) == list(clean.demographics.values())


def test_an_export_that_was_saved_as_a_workbook_is_previewed_and_recorded(cast, paid_study):
    came(paid_study, "a", "chat")
    file = export_file(line("a", "TIMED-OUT", "C1"))
    rows = csv.reader(file.read().decode().splitlines())
    book = workbook(
        export=[[int(cell) if cell.isdigit() else cell for cell in row] for row in rows]
    )
    assert read_export(book, "export.xlsx").lines == export(line("a", "TIMED-OUT", "C1")).lines

    page = client_for(cast.researcher).get(page_of(cast.study, "reconcile"))
    preview = form_in(page, "Preview").send(file=SimpleUploadedFile("e.xlsx", book.getvalue()))
    form_in(preview, "Record").send()
    assert [s.submission_id for s in paid_study.submissions.all()] == ["s-a"]


def test_a_file_that_its_preview_could_not_carry_is_refused_at_once(cast, paid_study, settings):
    came(paid_study, "a", "chat")
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 500_100
    assert "too large to preview" in previewed(cast, line("a", "APPROVED")).text


@pytest.mark.parametrize(
    ("cell", "code", "expected"),
    [
        ("1234567", "01234567", True),
        ("1,23E+12", "123456E7", True),
        ("c0ffee12", "C0FFEE12", True),
        ("1.24E+12", "123456E7", False),
        ("1234568", "01234567", False),
        ("NOCODE", "", False),
    ],
)
def test_a_code_that_a_spreadsheet_took_for_a_number_is_still_known(cell, code, expected):
    assert is_same(cell, code) is expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,status\n1,APPROVED", "Missing: Submission id, Participant id"),
        (HEADER, "no submissions"),
        (f"{HEADER}\n{export_line('s', 'a', 'PAID')}", "line 2: “PAID” is not one of"),
        (f"{HEADER}\n{export_line('s', '5.12E+23', 'APPROVED')}", "has rounded “Participant id”"),
        (f"{HEADER}\ns,a,APPROVED\ns,a,RETURNED", "line 3: submission s is both"),
        (HEADER + "\n" * 10_000_000, "limit of 10 MB"),
    ],
    ids=lambda text: text[-20:].strip(),
)
def test_a_bad_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_export(io.BytesIO(text.encode()), "export.csv")
