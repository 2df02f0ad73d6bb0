"""What the pages share that act on many chats: which were meant, and what came of it."""

from typing import NamedTuple

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django_htmx.http import HttpResponseClientRefresh

from corpus.listings import Listing
from corpus.models import Chat
from corpus.selectors import chats_of
from frontend.access import study_view
from frontend.conflicts import SEEN
from frontend.errors import came_from
from frontend.insight.forms import chosen_chats
from insight.models import BulkResult
from insight.services import bulk
from insight.services.actions import Action
from studies.jobs.services import cancel
from studies.models import Job, Member, Role, Study


class Report(NamedTuple):
    """For insight/bulk_job.html."""

    job: Job
    title: str
    result: BulkResult
    sentences: list[str]


def shown(request: HttpRequest, chats: QuerySet[Chat], name: str = SEEN) -> Listing:
    """What the page listed in that field. A request without it means `chats` as they are now."""
    return Listing.unpacked(packed) if (packed := request.POST.get(name)) else Listing.of(chats)


def ticked(request: HttpRequest, study: Study, name: str = SEEN) -> Listing:
    return shown(request, chats_of(study), name).only(chosen_chats(request.POST))


def carry_out(request: HttpRequest, researcher: Member, action: Action, chosen: Listing) -> None:
    """Say what came of it. For a job, the page that follows must show `reports`."""
    result = bulk.carry_out(researcher, action, chosen)
    if not result.pk:
        level = messages.WARNING if result.passed_over else messages.SUCCESS
        messages.add_message(request, level, " ".join([f"{action.title}:", *_sentences(result)]))


def reports(study: Study) -> list[Report]:
    """The actions that run in the background, and those that ended and are not yet dismissed."""
    return [_report(result) for result in bulk.results_to_show(study)]


@study_view(Role.RESEARCHER)
def bulk_job(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    """A job's notice, for htmx to poll. Its buttons post here too."""
    result = get_object_or_404(BulkResult, job=get_object_or_404(member.study.jobs, pk=job_id))
    if request.method != "POST":
        if not result.job.is_active:
            return HttpResponseClientRefresh()
        return render(request, "insight/bulk_job.html", {"report": _report(result)})
    if "stop" in request.POST:
        cancel(result.job)
    else:
        bulk.dismiss(result)
    return redirect(came_from(request) or reverse("insight:chats", args=[member.study.slug]))


def _report(result: BulkResult) -> Report:
    return Report(result.job, bulk.action_of(result.job).title, result, _sentences(result))


def _sentences(result: BulkResult) -> list[str]:
    sentences = [f"{result.moved:,} chat{pluralize(result.moved, ' was,s were')} moved."]
    sentences += [
        f"{count:,} {pluralize(count, 'was,were')} passed over: “{why}”"
        for why, count in result.refusals.items()
    ]
    if result.untried:
        sentences.append(f"{result.untried:,} {pluralize(result.untried, 'was,were')} not reached.")
    return sentences
