from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from corpus.models import Chat
from enref.augmentation import Augmenter
from enref.errors import EnrefError
from frontend.access import study_view
from frontend.forms import posted, refusals_on
from frontend.releases.excerpts import with_differences_marked
from frontend.releases.forms import NameListForm, name_list_choices
from frontend.requests import requested_page
from releases import selectors
from releases.services.name_lists import add_name_list
from studies.models import Member, Role

SHOWN_TURNS = 40


@study_view(Role.RESEARCHER)
def names(request: HttpRequest, member: Member) -> HttpResponse:
    form = NameListForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            added = add_name_list(member.study, form.cleaned_data["file"])
            messages.success(request, f"{added.title} gave {added.size:,} usable names.")
            return redirect(f"{request.path}?names={added.sha256}")
    choices = dict(name_list_choices(member.study))
    chosen = request.GET["names"] if request.GET.get("names") in choices else ""
    page = requested_page(request, selectors.releasable_chats(member.study).order_by("pk"), 1)
    context = {"form": form, "choices": choices.items(), "chosen": chosen, "page": page}
    for chat in page:
        context |= _before_and_after(member, chat, chosen)
    return render(request, "releases/names.html", context)


def _before_and_after(member: Member, chat: Chat, sha256: str) -> dict[str, Any]:
    [(*_, original)] = selectors.current_annotations(member.study.chats.filter(pk=chat.pk))
    augmenter = Augmenter(pool=selectors.name_pool(member.study, sha256))
    try:
        [copy] = augmenter.copies(original, 1)
    except EnrefError as error:
        return {"refusal": str(error)}
    return {
        "before": with_differences_marked(original, copy)[:SHOWN_TURNS],
        "after": with_differences_marked(copy, original)[:SHOWN_TURNS],
    }
