from django.urls import reverse

from annotation.models import Revision
from annotation.selectors import EDITOR_TASKS
from corpus.hot_queries import count_claimable
from corpus.models import TaskKind
from corpus.selectors import queue_for, task_in_hand
from enref.scheme import USUAL
from frontend.studies.offers import Offer
from studies.crowd.admission import obstacle
from studies.models import AdmissionSettings, Member, Onboarding, Work
from studies.rows import row_with
from studies.wording import gettext, ngettext, said

#: Every worker's home page counts the chats that wait, so it stops here.
MOST_COUNTED = 100


def offers(member: Member) -> list[Offer]:
    if not member.is_worker:
        return []
    work = _work(member)
    if not (member.may_do(Work.ANNOTATION) or work.in_progress):
        return []
    is_new = not (Onboarding.of(member).did_tutorial or row_with(Revision, author_id=member.pk))
    if not (is_new and work.url) or work.in_progress:
        return [work]
    tutorial = Offer(
        gettext("Learn the editor"),
        gettext("Practise on a short chat before your first task."),
        gettext("About three minutes"),
        reverse("annotation:tutorial", args=[member.study.slug]),
        post=False,
    )
    return [tutorial, work]


def needs_guidelines(member: Member) -> bool:
    """Those who only chat are spared them, so that they do not write with the marks in mind."""
    annotates = member.is_worker and member.may_do(Work.ANNOTATION)
    is_tested = bool(AdmissionSettings.of(member.study).qualification_for)
    return annotates or member.is_reviewer or (member.is_worker and is_tested)


def _work(member: Member) -> Offer:
    title, description = gettext("Annotate chats"), gettext("Mark who and where a chat is about.")
    if member.study.scheme.offered != USUAL.offered:
        description = gettext("Mark who and what a chat is about.")
    start = reverse("annotation:start", args=[member.study.slug])
    if task_in_hand(member, EDITOR_TASKS):
        return Offer(
            title,
            description,
            gettext("You have begun one"),
            start,
            gettext("Continue"),
            in_progress=True,
        )
    if reason := obstacle(member, Work.ANNOTATION):
        return Offer(title, description, said(reason))
    queue = queue_for(member, EDITOR_TASKS, most=MOST_COUNTED)
    if queue.free:
        status = ngettext("{count:,} chat", "{count:,} chats", queue.free)
        if queue.free >= MOST_COUNTED:
            status = gettext("{count:,} chats or more", count=MOST_COUNTED)
        if returned := count_claimable(member, TaskKind.FIX):
            status = gettext(
                "{chats}, {returned:,} of them sent back for a fix",
                chats=status,
                returned=returned,
            )
        return Offer(title, description, status, start, work=Work.ANNOTATION)
    if queue.taken:
        status = gettext("Others are working on the last chats. Work may return if they leave one.")
        return Offer(title, description, status)
    return Offer(title, description, gettext("No chat is waiting."))
