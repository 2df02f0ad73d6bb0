"""The one gate in front of all new work."""

from enref.errors import EnrefError
from studies.models import Member, Study, Work


def obstacle(member: Member, work: Work) -> str | None:
    """Why this person cannot start such work now, as a sentence for them, or None."""
    if member.study.state != Study.State.OPEN:
        return f"This study is {member.study.state}, so it gives out no new tasks."
    if member.standing == Member.Standing.PAUSED:
        return "Your work in this study is paused. What you have earned stays yours."
    return None


def admit(member: Member, work: Work) -> None:
    if reason := obstacle(member, work):
        raise EnrefError(reason)
