"""Before the work: consent, instructions and the tutorial."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotation.guidelines import as_html
from collector.supply import work_waiting_for
from frontend.access import study_view
from frontend.annotation.embedding import tutorial_page
from frontend.forms import posted, refusals_on
from frontend.questionnaires.due import address_after_work, has_last_step
from frontend.repeats import repeatable
from studies.crowd import onboarding
from studies.crowd.visits import may_go_on
from studies.models import AdmissionSettings, Consent, Member
from studies.pay.earnings import latest_visit
from studies.rows import having, rows_with


class ConsentForm(forms.Form):
    version = forms.IntegerField()


def next_address(member: Member) -> str:
    """Nobody is led through more steps toward work that has gone."""
    if address := address_after_work(member):
        return address
    visit = latest_visit(member)
    if visit and (visit.ended_at or not may_go_on(member, work_waiting_for(member))):
        return reverse("crowd:finish", args=[member.study.slug])
    return address_of_next_step(member)


def address_of_next_step(member: Member) -> str:
    step = onboarding.next_step(member)
    return reverse(f"crowd:{step}" if step else "studies:home", args=[member.study.slug])


@study_view()
def go_on(request: HttpRequest, member: Member) -> HttpResponse:
    return redirect(next_address(member))


@study_view()
@repeatable
def consent(request: HttpRequest, member: Member) -> HttpResponse:
    version = having(AdmissionSettings.of(member.study), "consent").consent
    if version is None:
        return redirect(next_address(member))
    form = ConsentForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            onboarding.give_consent(member, form.cleaned_data["version"])
            return redirect(next_address(member))
    agreed = rows_with(Consent, member_id=member.pk)
    context = {
        "form": form,
        "version": version,
        "text": as_html(version.text),
        "given": next((given for given in agreed if given.version_id == version.pk), None),
        "has_last_step": has_last_step(member),
        "has_changed": bool(agreed),
    }
    return render(request, "crowd/consent.html", context)


@study_view()
def instructions(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        onboarding.finish_instructions(member)
        return redirect(next_address(member))
    text = as_html(AdmissionSettings.of(member.study).instructions)
    return render(request, "crowd/instructions.html", {"text": text})


@study_view()
def tutorial(request: HttpRequest, member: Member) -> HttpResponse:
    def on_done() -> str:
        onboarding.finish_tutorial(member)
        return next_address(member)

    return tutorial_page(request, member=member, on_done=on_done)
