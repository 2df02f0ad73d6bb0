from collections.abc import Iterator, Sequence

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from corpus.models import Status
from enref.checks import CHECKS
from enref.errors import EnrefError
from frontend.access import study_view
from frontend.downloads import table_download
from frontend.insight.browser import report, running_decision
from frontend.insight.forms import chosen_chats
from frontend.requests import requested_page
from insight.browsing import Search, matching_ids
from insight.findings import audited
from insight.services import bulk
from insight.services.snapshots import BATCH, overview_to_show
from mlassist.disagreements import CHECK as MODEL_DISAGREES
from mlassist.disagreements import as_finding, ranked_disagreements
from mlassist.job_kinds import AUDIT
from mlassist.selectors import latest_job
from mlassist.services.auditing import request_disagreements
from studies.models import Job, Member, Role, Study

SEVERITIES = ("error", "warning", "note")


@study_view(Role.RESEARCHER)
def summary(request: HttpRequest, member: Member) -> HttpResponse:
    overview, snapshot, job = overview_to_show(member.study)
    rows = [(CHECKS[check], *counts) for check, counts in overview.hits.items()]
    rows.sort(key=lambda row: (SEVERITIES.index(row[0].severity), -row[1]))
    context = {"rows": rows, "snapshot": snapshot, "job": running_decision(member.study) or job}
    return render(request, "insight/audit.html", context)


@study_view(Role.RESEARCHER)
def findings(request: HttpRequest, member: Member, check: str) -> HttpResponse:
    if check not in CHECKS:
        raise Http404
    study = member.study
    chat_ids = matching_ids(study, Search(finding=check))[::-1]
    if "csv" in request.GET:
        header = ["conversation", "check", "turn", "start", "end", "message"]
        return table_download(
            f"{study.slug}-{check}", header, _finding_rows(study, chat_ids, check)
        )
    page = Paginator(chat_ids, 20).get_page(request.GET.get("page"))
    rows = [
        (chat, [(f, "" if f.turn is None else conversation.turns[f.turn].text) for f in found[:10]])
        for chat, conversation, found in audited(study, page.object_list, [check])
    ]
    context = {"check": CHECKS[check], "check_id": check, "page": page, "rows": rows}
    return render(request, "insight/findings.html", context)


@study_view(Role.RESEARCHER)
def disagreements(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        request_disagreements(member)
        return redirect(request.path)
    page = requested_page(
        request, ranked_disagreements(member.study).select_related("revision__chat")
    )
    job = latest_job(member.study, AUDIT)
    context = {
        "check_id": MODEL_DISAGREES,
        "page": page,
        "rows": [
            (row.revision.chat, [(as_finding(row), row.revision.document.turns[row.turn].text)])
            for row in page
        ],
        "has_run": job is not None,
        "job": job if job and job.state != Job.State.DONE else None,
    }
    return render(request, "insight/disagreements.html", context)


@study_view(Role.RESEARCHER)
@require_POST
def repair(request: HttpRequest, member: Member) -> HttpResponse:
    checks = [c for c in request.POST.getlist("check") if c in CHECKS or c == MODEL_DISAGREES]
    if not checks:
        raise EnrefError("Choose at least one check.")
    chat_ids = chosen_chats(request.POST)
    if "all" in request.POST:
        chat_ids = sorted({pk for check in checks for pk in _accepted_with(member.study, check)})
        if not chat_ids:
            raise EnrefError("No accepted chat has such a finding. The others are still in work.")
    report(request, bulk.apply(member, bulk.Repair(checks), chat_ids), len(chat_ids))
    return redirect("insight:audit", member.study.slug)


def _accepted_with(study: Study, check: str) -> list[int]:
    if check == MODEL_DISAGREES:
        return list(ranked_disagreements(study).values_list("revision__chat", flat=True))
    return matching_ids(study, Search(finding=check, stage=Status.ACCEPTED))


def _finding_rows(study: Study, chat_ids: Sequence[int], check: str) -> Iterator[list[object]]:
    for start in range(0, len(chat_ids), BATCH):
        for chat, _, found in audited(study, chat_ids[start : start + BATCH], [check]):
            for f in found:
                yield [chat.public_id, f.check, f.turn, f.start, f.end, f.message]
