from collections import Counter
from typing import Any

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from enref.errors import EnrefError
from frontend.access import study_view
from frontend.conflicts import seen
from frontend.models.forms import TrainForm
from frontend.requests import requested_page
from mlassist import selectors
from mlassist.archives import archive_name, open_archive
from mlassist.job_kinds import AUDIT, REFRESH, SUGGEST, TRAIN
from mlassist.models import CurrentModel, LanguageModelUsage, ModelSettings, Version
from mlassist.services.choosing import use_model, version_of_choice
from mlassist.services.holding_out import obstacle_to_training
from mlassist.services.suggestions import request_refresh
from mlassist.services.training import is_due, request_training
from studies.jobs import pulses
from studies.jobs import services as jobs
from studies.models import Job, Member, Role

BUILT_IN = {
    "starter": ("Enref's own model", "It knows people and places in English chats and prose."),
    "sieve": ("Simple rules", "For English. They need no download."),
    "none": ("No suggestions", "Workers start from a blank chat."),
}
WORK = {
    SUGGEST: "Making suggestions",
    REFRESH: "Refreshing suggestions",
    AUDIT: "Checking accepted chats",
}
MEASURES = {
    "exact": ("Wholly right", "Marks that need no correction. This one decides"),
    "conll": ("Coreference", "Words for the same one are linked"),
    "work_saved": ("Work saved", "Against marking a blank chat"),
}
_FATES = ("kept", "changed", "removed")


@study_view(Role.RESEARCHER)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    current, settings = CurrentModel.of(study), ModelSettings.of(study)
    page = requested_page(request, selectors.versions_of(study), 10)
    active = study.jobs.filter(kind__in=[*WORK, TRAIN], state__in=Job.ACTIVE)
    stale = selectors.chats_to_refresh(study, current.at_work)
    context = {
        "current": current,
        "settings": settings,
        "notice": selectors.model_notice(study),
        "built_in": BUILT_IN,
        "llm_host": selectors.language_model_host(),
        "llm_usage": LanguageModelUsage.objects.filter(study=study).first(),
        "page": page,
        "versions": [_shown(version) for version in page],
        "fates": [_shares(*row) for row in selectors.fates_by_model(study).items()],
        "accepted": selectors.accepted_revisions(study).count(),
        "stale": 0 if current.is_off else stale.count(),
        "active": {job.kind.partition(" ")[0] for job in active},
        "seen": version_of_choice(current),
        "work": [
            (title, job)
            for kind, title in WORK.items()
            if (job := selectors.latest_job(study, kind))
        ],
        "hold_up": pulses.hold_up() if active else "",
        "obstacle": obstacle_to_training(study) if is_due(settings) else "",
        "form": TrainForm(initial={"kind": settings.kind}),
    }
    return render(request, "models/overview.html", context)


def _shown(version: Version) -> dict[str, Any]:
    scores = []
    for name, (label, meaning) in MEASURES.items():
        if name in version.scores:
            figures = [scores[name] for scores in (version.scores, *version.rivals.values())]
            scores.append((label, meaning, figures, max(figures) if figures[1:] else None))
    return {"version": version, "scores": scores, "curve": _polyline(version.curve)}


def _polyline(losses: list[float]) -> str:
    """Points in a box 300 wide and 100 high, with no loss at the bottom."""
    if len(losses) < 2:
        return ""
    across, up = 300 / (len(losses) - 1), 96 / (max(losses) or 1)
    return " ".join(f"{at * across:.1f},{100 - loss * up:.1f}" for at, loss in enumerate(losses))


def _shares(model: str, fates: Counter[str]) -> dict[str, Any]:
    suggested = sum(fates[fate] for fate in _FATES)
    shares = [100 * fates[fate] / max(suggested, 1) for fate in _FATES]
    return {"model": model, "suggested": suggested, "shares": shares, "counts": fates}


@study_view(Role.RESEARCHER)
@require_POST
def train(request: HttpRequest, member: Member) -> HttpResponse:
    form = TrainForm(request.POST)
    if not form.is_valid():
        raise EnrefError("There is no such kind of model.", code="unknown_model_kind")
    request_training(member.study, by=member, kind=form.cleaned_data["kind"])
    return redirect("models:overview", member.study.slug)


@study_view(Role.RESEARCHER)
@require_POST
def use(request: HttpRequest, member: Member) -> HttpResponse:
    name = request.POST.get("model", "")
    choices: dict[str, Version | CurrentModel.BuiltIn] = {
        **{built_in.value: built_in for built_in in CurrentModel.BuiltIn},
        **{str(version): version for version in member.study.model_versions.all()},
    }
    if name not in choices:
        raise EnrefError("The study has no such model.", code="unknown_model")
    use_model(member.study, choices[name], seen=seen(request))
    messages.success(request, f"The model for new chats is now: {name}.")
    return redirect("models:overview", member.study.slug)


@study_view(Role.RESEARCHER)
@require_POST
def refresh(request: HttpRequest, member: Member) -> HttpResponse:
    request_refresh(member)
    return redirect("models:overview", member.study.slug)


@study_view(Role.RESEARCHER)
@require_POST
def cancel(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    version = get_object_or_404(selectors.versions_of(member.study), number=number)
    if version.job is None:
        raise EnrefError("That run has already ended.", code="job_ended")
    jobs.cancel(version.job)
    return redirect("models:overview", member.study.slug)


@study_view(Role.RESEARCHER)
def download(request: HttpRequest, member: Member, number: int) -> FileResponse:
    version = get_object_or_404(member.study.model_versions, number=number)
    try:
        file = open_archive(version)
    except EnrefError:
        raise Http404 from None
    return FileResponse(file, as_attachment=True, filename=archive_name(version))
