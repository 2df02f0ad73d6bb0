from typing import Any

from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from enref.checks import CHECKS
from enref.formats.options import TIME
from frontend.access import study_view
from frontend.conflicts import editing, seen
from frontend.forms import posted, refusals_on
from frontend.releases.excerpts import with_references_marked
from frontend.releases.forms import ConfirmForm, CreditForm, UploadForm
from frontend.releases.reading_form import ReadingForm, without_advice
from frontend.requests import requested_page
from releases.models import Import
from releases.selectors import imports_of, version_of_work
from releases.services import imports, undoing
from studies.models import Job, Member, Role
from studies.versions import require_version


@study_view(Role.RESEARCHER)
def import_list(request: HttpRequest, member: Member) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            row = imports.upload(member, **form.cleaned_data)
            return redirect("releases:import", member.study.slug, row.pk)
    page = requested_page(request, imports_of(member.study), 25)
    return render(request, "releases/imports.html", {"form": form, "page": page})


@study_view(Role.RESEARCHER)
def detail(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    row = _import(member, import_id)
    form = CreditForm if row.state == Import.State.DONE else ConfirmForm
    initial = {"annotations": row.annotations, "credit": row.credit}
    return _page(request, member, row, form(initial=initial))


@study_view(Role.RESEARCHER)
@require_POST
def confirm(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    """Nothing is stored in a way that no preview has shown, so any change is previewed first."""
    row, form = _import(member, import_id), ConfirmForm(request.POST)
    reading = None
    if "read-shown" in request.POST and _takes_choices(row):
        # The fields are those of the preview that was shown.
        require_version(seen(request), version_of_work(row), imports.MOVED_ON)
        reading = ReadingForm(row, request.POST)
    if not form.is_valid() or (reading and not reading.is_valid()):
        return _page(request, member, row, form, reading)
    choices: dict[str, Any] = form.cleaned_data | {"by": member, "seen": seen(request)}
    asked = (reading.cleaned_data["format"], reading.options()) if reading else None
    if asked and (asked != (row.format, row.options) or "preview" in request.POST):
        imports.preview_again(row, format=asked[0], options=asked[1], **choices)
        if "preview" not in request.POST:
            messages.info(request, "Your changes get a new preview first. Nothing is stored yet.")
    elif "preview" not in request.POST:
        imports.confirm(row, **choices)
    else:  # It takes no choices any more, which the version tells.
        require_version(seen(request), version_of_work(row), imports.MOVED_ON)
    return redirect("releases:import", member.study.slug, import_id)


@study_view(Role.RESEARCHER)
@require_POST
def credit(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    with editing(request, _import(member, import_id)) as row:
        form = CreditForm(request.POST, initial={"credit": row.credit})
        if not form.is_valid():
            return _page(request, member, row, form)
        imports.set_credit(row, form.cleaned_data["credit"])
    messages.success(request, "The credit has been saved, for the next release's card.")
    return redirect("releases:import", member.study.slug, import_id)


@study_view(Role.RESEARCHER)
@require_POST
def discard(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    imports.discard(_import(member, import_id), seen=seen(request))
    messages.success(request, "The import has been discarded. Nothing of it was kept.")
    return redirect("releases:imports", member.study.slug)


@study_view(Role.RESEARCHER)
@require_POST
def undo(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    undoing.undo(_import(member, import_id), by=member)
    return redirect("releases:import", member.study.slug, import_id)


def _import(member: Member, import_id: int) -> Import:
    return get_object_or_404(imports_of(member.study), pk=import_id)


def _takes_choices(row: Import) -> bool:
    """Whether it waits with its file, after a preview or a failure."""
    has_failed = row.job is not None and row.job.state == Job.State.FAILED
    return bool(row.upload) and (row.state == Import.State.PREVIEWED or has_failed)


def _page(
    request: HttpRequest,
    member: Member,
    row: Import,
    form: Form,
    reading: ReadingForm | None = None,
) -> HttpResponse:
    report = row.report
    context: dict[str, Any] = {
        "row": row,
        "job": row.job,
        "seen": version_of_work(row),
        "report": report,
        "form": form,
        "findings": [(CHECKS[found.check], found) for found in report.findings],
        "decisions": list(map(without_advice, report.reading.decisions)),
        "faults": list(map(without_advice, report.reading.faults)),
    }
    if row.state in Import.FINISHED:
        context["obstacle"] = undoing.obstacle(row, member)
        return render(request, "releases/import_finished.html", context)
    if not _takes_choices(row):
        return render(request, "releases/import.html", context)
    reading = reading or ReadingForm(row)
    found_no_messages = row.job and getattr(row.job.message, "code", "") == "no_messages"
    context |= {
        "reading": reading,
        "asks_for_keys": found_no_messages and reading.mapping_fields,
        "failure": without_advice(row.job.message) if row.job else "",
        "sample": [(found.id, with_references_marked(found)) for found in report.sample],
        "has_times": any(other.key == TIME for other in report.other_keys),
    }
    return render(request, "releases/import_preview.html", context)
