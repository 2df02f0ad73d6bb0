"""The researcher's page for a platform: the entry link, the codes and the preview."""

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from collector.forecast import forecast_of
from collector.supply import supply_for_newcomers
from frontend.access import study_view
from frontend.chat.rates import chat_rates, other_rates
from frontend.conflicts import editing
from frontend.crowd.entry_form import EntryForm
from frontend.crowd.prolific_advice import prolific_warnings
from frontend.forms import posted
from frontend.repeats import repeatable
from frontend.requests import absolute_url
from frontend.studies.first_steps import translation_steps
from scenarios.models import RoleKind
from stewardship import preview as previews
from stewardship.estimate import estimate_to_finish
from studies.crowd.arrivals import entry_query, sample_query
from studies.crowd.entry import keep_codes
from studies.crowd.pay_report import visits_by_ending
from studies.models import AdmissionSettings, EntrySettings, Member, PaySettings, Role


@study_view(Role.RESEARCHER)
def recruit(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    keep_codes(study)
    with editing(request, study):
        form = EntryForm(study, posted(request))
        if form.save():
            messages.success(request, "The platform's settings have been saved.")
            return redirect("crowd:recruit", study.slug)
    door, rules = EntrySettings.of(study), AdmissionSettings.of(study)
    forecast = forecast_of(study)
    context = {
        "form": form,
        "link": _link(request, door) + entry_query(door) if door.is_on else "",
        "is_public": bool(settings.PUBLIC_URL),
        "has_work": bool(supply_for_newcomers(study)),
        "to_translate": list(translation_steps(study)),
        "forecast": forecast,
        "estimate": estimate_to_finish(study, forecast),
        "hourly_kinds": study.role_kinds.filter(paid_for=RoleKind.PaidFor.HOUR).order_by("pk"),
        "warnings": prolific_warnings(study),
        "rules": rules,
        "pay": PaySettings.of(study),
        "visits": visits_by_ending(study),
    }
    return render(request, "crowd/recruit.html", context)


@study_view(Role.RESEARCHER)
@repeatable
@require_POST
def start_preview(request: HttpRequest, member: Member) -> HttpResponse:
    return redirect("crowd:preview", previews.start_preview(member).study.slug)


@study_view()
def preview(request: HttpRequest, member: Member) -> HttpResponse:
    """The welcome page as a worker gets it. A POST ends the preview."""
    study, real = member.study, member.study.preview_of
    if real is None or not previews.is_previewer(member):
        raise Http404
    if request.method == "POST":
        previews.end_preview(member)
        return redirect("crowd:recruit", real.slug)
    door = EntrySettings.of(study)
    context = {
        "invited_to": study,
        "pay": PaySettings.of(study),
        "chat_rates": chat_rates(study),
        "other_rates": other_rates(study, PaySettings.of(study).rates),
        "partner_link": _link(request, door) + sample_query(door, "partner"),
    }
    return render(request, "crowd/welcome.html", context)


def _link(request: HttpRequest, door: EntrySettings) -> str:
    return absolute_url(request, reverse("enter", args=[door.key]))
