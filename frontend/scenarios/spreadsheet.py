from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from frontend.access import study_view
from frontend.downloads import csv_download
from frontend.forms import posted, refusals_on
from scenarios.spreadsheet import export_scenarios, import_scenarios
from studies.models import Member, Role


class UploadForm(forms.Form):
    file = forms.FileField(
        label="CSV file",
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt"}),
        help_text="In a spreadsheet, save as “CSV UTF-8”. If any row has a fault, none is stored.",
    )


@study_view(Role.RESEARCHER)
def upload(request: HttpRequest, member: Member) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            file = form.cleaned_data["file"]
            added, changed, unchanged = import_scenarios(member, file.file, file.name)
            messages.success(
                request,
                f"Scenarios: {added:,} added, {changed:,} changed, {unchanged:,} unchanged.",
            )
            return redirect("scenarios:list", member.study.slug)
    return render(request, "scenarios/spreadsheet.html", {"form": form})


@study_view(Role.RESEARCHER)
def download(request: HttpRequest, member: Member) -> HttpResponse:
    return csv_download(f"{member.study.slug}-scenarios", export_scenarios(member.study))
