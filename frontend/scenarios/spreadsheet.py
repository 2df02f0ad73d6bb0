import re

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from enref.errors import EnrefError
from frontend.access import study_view
from frontend.carried_files import seal, unseal
from frontend.conflicts import seen
from frontend.downloads import csv_download
from frontend.forms import posted, refusals_on
from scenarios.import_plan import Fate, Imported, Plan, apply_entries
from scenarios.spreadsheet import Sheet, export_scenarios, read_sheet
from studies.models import Member, Role

#: Of each kind of row, how many the preview shows.
MOST_SHOWN = 100
_SALT = "scenario file"


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Spreadsheet",
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}),
        help_text="An Excel workbook, or “CSV UTF-8”. Hidden rows count too. "
        "You see what it would change first.",
    )
    #: A script that posts the file alone has it stored at once.
    preview = forms.BooleanField(initial=True, required=False, widget=forms.HiddenInput)


@study_view(Role.RESEARCHER)
def upload(request: HttpRequest, member: Member) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            file = form.cleaned_data["file"]
            sheet = read_sheet(file.file, file.name, member.study)
            plan = Plan(member.study, sheet.entries)
            if not (form.cleaned_data["preview"] or sheet.ignored or plan.with_fate(Fate.CONFLICT)):
                return _report(request, member, apply_entries(member, sheet.entries))
            sealed = seal(file, file.name, salt=_SALT)
            return _preview(request, sheet, plan, sealed)
    return render(request, "scenarios/spreadsheet.html", {"form": form})


@study_view(Role.RESEARCHER)
@require_POST
def confirm(request: HttpRequest, member: Member) -> HttpResponse:
    sealed = request.POST.get("file", "")
    file, name = unseal(sealed, salt=_SALT)
    sheet = read_sheet(file, name, member.study)
    choices = {
        int(match[1]): choice
        for field, choice in request.POST.dict().items()
        if (match := re.fullmatch(r"line-(\d{1,9})", field))
    }
    try:
        imported = apply_entries(member, sheet.entries, seen=seen(request), choices=choices)
    except EnrefError as refusal:
        messages.error(request, str(refusal))
        return _preview(request, sheet, Plan(member.study, sheet.entries), sealed)
    return _report(request, member, imported)


@study_view(Role.RESEARCHER)
def download(request: HttpRequest, member: Member) -> HttpResponse:
    return csv_download(f"{member.study.slug}-scenarios", export_scenarios(member.study))


def _preview(request: HttpRequest, sheet: Sheet, plan: Plan, sealed: str) -> HttpResponse:
    added = plan.with_fate(Fate.ADDED)
    context = {
        "sheet": sheet,
        "sealed": sealed,
        "version": plan.version,
        "most_shown": MOST_SHOWN,
        "added": added,
        "changes": plan.with_fate(Fate.CHANGED),
        "conflicts": plan.with_fate(Fate.CONFLICT),
        "unchanged": plan.with_fate(Fate.UNCHANGED),
        "lookalikes": list(plan.lookalikes()),
        "approved": sum(step.entry.status in (None, "approved") for step in added),
        "kindless": plan.lines_without_kinds(),
        "rekeyed": [step for step in added if step.entry.key not in ("", step.key)],
    }
    return render(request, "scenarios/preview.html", context)


def _report(request: HttpRequest, member: Member, imported: Imported) -> HttpResponse:
    added, changed, unchanged = imported
    counts = f"{added:,} added, {changed:,} changed, {unchanged:,} unchanged or left out"
    messages.success(request, f"Scenarios: {counts}.")
    return redirect("scenarios:list", member.study.slug)
