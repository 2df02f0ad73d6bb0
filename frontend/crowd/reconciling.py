"""Prolific's export of submissions: its preview, and what stands once it is recorded."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from enref.errors import EnrefError
from frontend.access import study_view
from frontend.carried_files import seal, unseal
from frontend.conflicts import seen
from frontend.forms import posted, refusals_on
from studies.crowd import demographics
from studies.crowd.reconciling.cases import Finding
from studies.crowd.reconciling.comparison import Comparison
from studies.crowd.reconciling.export import read_export
from studies.crowd.reconciling.services import reconcile
from studies.models import Member, PaySettings, Role

#: Of each kind of disagreement, how many a page shows.
MOST_SHOWN = 200
_SALT = "Prolific's export"

ADVICE = {
    Finding.PAID_TWICE: "A list that you have paid held the reward, and then Prolific paid it "
    "too. The ledger counts both as spent, and takes nothing back.",
    Finding.RECORDED_OTHERWISE: "The export says that Prolific paid less, but it may be older, so "
    "your record stands. If the record is wrong, correct it on the person's page.",
    Finding.APPROVED_UNEXPECTEDLY: "Prolific paid the base reward, so it comes off the bonus.",
    Finding.UNPAID_THOUGH_DONE: "The reward is paid as a bonus instead. If you approve one of "
    "these after all, upload a new export before you make the list.",
    Finding.SCREENED_OUT: "Prolific paid its fixed sum, and the rest is bonus. Enref takes that "
    "sum to be the reward for a screen-out that was set when the visit began.",
    Finding.PARTIALLY_APPROVED: "The file does not say how much Prolific paid. These wait under "
    "Submissions to check, and a list holds only what is above the base reward.",
    Finding.WRONG_CODE: "Enref's own record decides what they are owed, whatever the code.",
    Finding.UNKNOWN_TO_PROLIFIC: "The ID was made up, the visit began after the export, or rows "
    "were filtered out of the file. What they earned is held back on a list of its own, since "
    "Prolific would refuse a list with an ID that it does not know.",
    Finding.NEVER_ARRIVED: "They were turned away or never began. What Prolific paid them counts "
    "as spent. Ask for the return of any that await review.",
    Finding.TO_RETURN: "They did not earn the base reward, or a list holds it already. Ask for a "
    "return, or Prolific approves them after 21 days.",
    Finding.CONSENT_REVOKED: "Their demographics are not kept. Their work stays until you erase "
    "them: pay them first, and see what your consent form promised.",
    Finding.SETTLED: "Prolific agrees with Enref, and these visits no longer wait on it.",
}


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Prolific's export",
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}),
        help_text="The CSV file of submissions and demographic data from your study's page on "
        "Prolific, or an Excel workbook of it. You see what it would change first.",
    )


@study_view(Role.RESEARCHER)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            file = form.cleaned_data["file"]
            comparison = Comparison(member.study, read_export(file, file.name))
            # The preview's form carries the file, so no unticked column is ever stored.
            sealed = seal(file, file.name, salt=_SALT)
            kept = demographics.kept_columns(member.study)
            return _preview(request, comparison, file.name, sealed, kept)
    context = _context(Comparison(member.study)) | {"form": form}
    return render(request, "crowd/reconcile.html", context)


@study_view(Role.RESEARCHER)
@require_POST
def confirm(request: HttpRequest, member: Member) -> HttpResponse:
    sealed = request.POST.get("file", "")
    file, name = unseal(sealed, salt=_SALT)
    export, ticked = read_export(file, name), request.POST.getlist("keep")
    keep = [column for place, column in enumerate(export.columns) if str(place) in ticked]
    try:
        count = reconcile(member.study, export, keep=keep, seen=seen(request)).changes
    except EnrefError as refusal:
        messages.error(request, str(refusal))
        return _preview(request, Comparison(member.study, export), name, sealed, keep)
    corrected = f"{count:,} submission{pluralize(count, ' was,s were')} corrected."
    messages.success(request, f"Recorded. {corrected if count else 'The ledger is unchanged.'}")
    return redirect("crowd:reconcile", member.study.slug)


@study_view(Role.RESEARCHER)
@require_POST
def forget_demographics(request: HttpRequest, member: Member) -> HttpResponse:
    demographics.forget_demographics(member.study)
    messages.success(request, "The demographics have been deleted.")
    return redirect("crowd:reconcile", member.study.slug)


def _preview(
    request: HttpRequest, comparison: Comparison, name: str, sealed: str, ticked: list[str]
) -> HttpResponse:
    context = {"name": name, "sealed": sealed, "ticked": ticked, "is_preview": True}
    return render(request, "crowd/reconcile_preview.html", _context(comparison) | context)


def _context(comparison: Comparison) -> dict[str, Any]:
    groups = [(f, ADVICE[f], comparison.with_finding(f)) for f in Finding]
    return {
        "comparison": comparison,
        "groups": [
            (f, advice, cases[:MOST_SHOWN], len(cases)) for f, advice, cases in groups if cases
        ],
        "pay": PaySettings.of(comparison.study),
    }
