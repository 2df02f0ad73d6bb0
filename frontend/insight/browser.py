from collections.abc import Iterator

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from corpus.models import Chat
from enref.checks import CHECKS
from enref.errors import EnrefError
from frontend.access import study_view
from frontend.downloads import table_download
from frontend.insight.forms import SearchForm, chosen_chats
from frontend.review.forms import OverruleForm
from insight.browsing import matching_ids
from insight.services import bulk
from insight.services.snapshots import overview_to_show
from review.services.overruling import DECISIONS
from studies.models import Job, Member, Role, Study

PAGE_SIZE = 30
EXCERPT_LENGTH = 125
COLUMNS = ("public_id", "scenario_key", "origin", "status", "turn_count", "rating", "created_at")


@study_view(Role.RESEARCHER)
def browser(request: HttpRequest, member: Member) -> HttpResponse:
    study, form = member.study, SearchForm(member.study, request.GET)
    search, counting = form.search(), overview_to_show(study).job
    chat_ids = matching_ids(study, search)
    if "csv" in request.GET:
        return table_download(f"{study.slug}-chats", COLUMNS, _rows(study, chat_ids))
    page = Paginator(chat_ids, PAGE_SIZE).get_page(request.GET.get("page"))
    chats = study.chats.filter(pk__in=page.object_list).prefetch_related("hits").order_by("-pk")
    context = {
        "form": form,
        "narrowed": [(f, _without(request, f.name)) for f in form.hidden_fields() if f.data],
        "page": page,
        "rows": [(chat, _excerpt(chat, search.q), _faults(chat)) for chat in chats],
        "decisions": [(status, label) for status, (label, _) in DECISIONS.items()],
        # A count reloads the page when it ends, which is worth it only if the search needs it.
        "job": running_decision(study) or (counting if search.finding or search.marked else None),
    }
    return render(request, "insight/browser.html", context)


@study_view(Role.RESEARCHER)
@require_POST
def decide(request: HttpRequest, member: Member) -> HttpResponse:
    form = OverruleForm(request.POST)
    if not form.is_valid():
        raise EnrefError("Choose a decision, and give a reason of at most 2,000 characters.")
    chat_ids = chosen_chats(request.POST)
    if "all" in request.POST:
        chat_ids = matching_ids(member.study, SearchForm(member.study, request.GET).search())
    report(request, bulk.apply(member, bulk.Decision(**form.cleaned_data), chat_ids), len(chat_ids))
    return redirect(reverse("insight:chats", args=[member.study.slug], query=request.GET))


def report(request: HttpRequest, applied: int | None, chosen: int) -> None:
    if applied is None:
        messages.success(request, f"{chosen:,} chats are being moved in the background.")
        return
    messages.success(request, f"{applied:,} chat{pluralize(applied, ' was,s were')} moved.")
    if applied < chosen:
        messages.warning(
            request, f"{chosen - applied:,} stayed: that does not apply at their stage."
        )


def running_decision(study: Study) -> Job | None:
    return study.jobs.filter(kind=bulk.JOB, state__in=Job.ACTIVE).defer("arguments").first()


def _rows(study: Study, chat_ids: list[int]) -> Iterator[list[object]]:
    wanted = set(chat_ids)
    rows = study.chats.order_by("-pk").values_list("pk", *COLUMNS).iterator()
    return (row for pk, *row in rows if pk in wanted)


def _without(request: HttpRequest, name: str) -> str:
    query = request.GET.copy()
    query.pop(name, None)
    query.pop("page", None)
    return f"?{query.urlencode()}"


def _excerpt(chat: Chat, sought: str) -> str:
    """The chat from its first turn that holds the words."""
    texts = [turn.text for turn in chat.document.turns]
    first = next((n for n, text in enumerate(texts) if sought.casefold() in text.casefold()), 0)
    excerpt = " / ".join(texts[first : first + 4])
    return excerpt if len(excerpt) <= EXCERPT_LENGTH else excerpt[:EXCERPT_LENGTH] + "…"


def _faults(chat: Chat) -> list[str]:
    return sorted(h.check_id for h in chat.hits.all() if CHECKS[h.check_id].severity != "note")
