from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.gold import hidden_tests
from annotation.models import PracticeChat
from annotation.notes import Comment
from annotation.selectors import newest_suggestion
from annotation.tutorial.choosing import take_out_of_tutorial, use_in_tutorial
from annotation.tutorial.from_gold import MOST_LESSONS
from corpus.models import Chat
from corpus.selectors import chats_of
from enref.errors import EnrefError
from frontend.access import study_view
from frontend.insight.charts import chats_url
from frontend.insight.other_data import entries_of
from frontend.review import notes
from insight.findings import audited
from review.selectors import basis_of
from review.wording import changes
from studies.models import Member, Role, Study


@study_view(Role.RESEARCHER)
def conversation(request: HttpRequest, member: Member, chat_id: int) -> HttpResponse:
    """A chat with its whole history. `?revision=` shows what that one changed."""
    get_object_or_404(chats_of(member.study).only("pk", "study"), pk=chat_id)
    [(chat, shown, findings)] = audited(member.study, [chat_id])
    remarks = notes.remarks("Check", [Comment(f.message, f.turn, f.start, f.end) for f in findings])
    revisions = list(chat.revisions.select_related("author__user").order_by("pk"))
    chosen = basis = None
    if wanted := request.GET.get("revision"):
        if (chosen := next((r for r in revisions if str(r.pk) == wanted), None)) is None:
            raise Http404
        shown, basis = chosen.document, basis_of(chosen)
        kind: notes.Kind = "Differs" if hidden_tests.is_answer(chosen) else "Changed"
        remarks = notes.remarks(
            kind, changes(basis.document, shown, member.study.scheme) if basis else []
        )
    suggestion = None if revisions else newest_suggestion(chat)
    if suggestion:
        shown = member.study.scheme.as_offered(suggestion.document)
    context = {
        "suggestion": suggestion,
        "back": _list_they_came_from(request, member.study),
        "revisions": revisions,
        "chosen": chosen,
        "basis": basis,
        "people": chat.involvements.select_related("member__user").order_by("pk"),
        "other_data": entries_of(chat.document) if chat.origin == Chat.Origin.IMPORTED else [],
        "history": chat.history.select_related("actor__user").order_by("pk"),
        "practice": PracticeChat.objects.filter(chat=chat).first(),
        "most_lessons": MOST_LESSONS,
    }
    context |= notes.chat_context(chat, shown, remarks)
    return render(request, "insight/conversation.html", context)


@study_view(Role.RESEARCHER)
@require_POST
def practice(request: HttpRequest, member: Member, chat_id: int) -> HttpResponse:
    """Put a gold chat in the tutorial, or take it out."""
    chat = get_object_or_404(chats_of(member.study), pk=chat_id)
    try:
        if "use" in request.POST:
            use_in_tutorial(member, chat)
            messages.success(request, "The tutorial now practises on this chat.")
        else:
            take_out_of_tutorial(member, chat)
            messages.success(request, "This chat is not in the tutorial any more.")
    except EnrefError as refusal:
        messages.error(request, str(refusal))
    return redirect("insight:chat", member.study.slug, chat_id)


def _list_they_came_from(request: HttpRequest, study: Study) -> str:
    """With its filters and its page."""
    chats = chats_url(study)
    _, found, query = request.headers.get("Referer", "").partition(f"{chats}?")
    return f"{chats}?{query}" if found else chats
