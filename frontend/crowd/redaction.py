import re

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from corpus.selectors import chats_of
from enref.errors import EnrefError
from enref.metrics import Place
from frontend.access import study_view
from releases.selectors import releases_holding
from releases.services.redaction import contact_details, redact_chat
from studies.models import Member, Role

MAX_PLACES = 200


@study_view(Role.REVIEWER)
def redact(request: HttpRequest, member: Member, chat_id: int) -> HttpResponse:
    chat = get_object_or_404(chats_of(member.study), pk=chat_id)
    if request.method == "POST":
        places = [_place(text) for text in request.POST.getlist("place") if text]
        if len(places) > MAX_PLACES:
            raise EnrefError(f"Redact at most {MAX_PLACES} places at a time.")
        redact_chat(chat, places, by=member, withdraw_releases="withdraw" in request.POST)
        messages.success(request, "The words have been redacted.")
        return redirect(request.get_full_path())
    back = request.GET.get("next", "")
    if not (back.startswith("/") and url_has_allowed_host_and_scheme(back, None)):
        back = reverse("studies:home", args=[member.study.slug])
    turns = chat.document.turns
    context = {
        "chat": chat,
        "found": [(f, turns[f.turn or 0].text[f.start : f.end]) for f in contact_details(chat)],
        "releases": releases_holding([chat]),
        "back": back,
    }
    return render(request, "crowd/redact.html", context)


def _place(text: str) -> Place:
    if not (match := re.fullmatch(r"(\d{1,9}):(\d{1,9}):(\d{1,9})", text)):
        raise EnrefError("Choose the words to redact.")
    return int(match[1]), int(match[2]), int(match[3])
