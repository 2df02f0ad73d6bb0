"""What a researcher can do to many chats at once. A job stores one as JSON."""

from collections.abc import Sequence

import msgspec

from corpus.models import Chat, Status
from corpus.phrases import Event, Reason, Unmoved, status_name
from corpus.services.status import move
from enref.checks import Finding
from enref.checks.titles import check_title
from enref.errors import EnrefError
from enref.facts import Fact, Wording
from insight.findings import audited
from insight.phrases import PassedOver
from insight.remedies import REMEDIES, Remedy
from mlassist.disagreements import CHECK as MODEL_DISAGREES
from mlassist.disagreements import as_finding, ranked_disagreements
from review.models import Request
from review.services.guards import MAX_COMMENTS, written
from review.services.overruling import DECISIONS, overrule
from review.services.reviews import send_back
from studies.models import Member


class Decision(msgspec.Struct, tag=True):
    to: Status
    reason: Wording

    @property
    def title(self) -> str:
        return DECISIONS[self.to][0]

    def validate(self) -> None:
        if isinstance(self.reason, str):
            written(self.reason, "A reason")

    def apply_to(self, chat: Chat, researcher: Member) -> None:
        overrule(researcher, chat, self.to, self.reason)


class Repair(msgspec.Struct, tag=True):
    """Send accepted chats back, with these checks' findings as comments at their words."""

    checks: list[str]

    @property
    def title(self) -> str:
        return f"Send back for {_named(self.checks)}"

    def validate(self) -> None:
        if others := [check for check in self.checks if REMEDIES.get(check) != Remedy.FIX]:
            raise EnrefError(
                f"No worker can mend {_named(others)}, so nothing was sent. "
                "Open the finding in the audit for what does.",
                code="not_mendable",
            )

    def apply_to(self, chat: Chat, researcher: Member) -> None:
        if chat.status != Status.ACCEPTED:
            raise PassedOver.NOT_ACCEPTED().error()
        findings = _findings(researcher, chat, self.checks)
        comments = [Request(f.wording, f.turn, f.start, f.end) for f in findings[:MAX_COMMENTS]]
        send_back(chat, comments, by=researcher, reason=_reason(findings))


class Discard(msgspec.Struct, tag=True):
    """Remove chats for these checks' findings. It goes on no reviewer's record."""

    checks: list[str]

    @property
    def title(self) -> str:
        return f"Remove for {_named(self.checks)}"

    def validate(self) -> None:
        """Any finding can be a ground for removal."""

    def apply_to(self, chat: Chat, researcher: Member) -> None:
        if chat.status == Status.REMOVED:
            raise Unmoved.ALREADY_THERE(status=status_name(Status.REMOVED)).error()
        reason = _reason(_findings(researcher, chat, self.checks))
        action = Event.REMOVED_IN_AUDIT()
        move(chat, Status.REMOVED, action, by=researcher, reason=reason, overrule=True)


Action = Decision | Repair | Discard


def _named(checks: Sequence[str]) -> str:
    return ", ".join(f"“{check_title(check)}”" for check in checks)


def _findings(researcher: Member, chat: Chat, checks: Sequence[str]) -> list[Finding]:
    findings = audited(researcher.study, [chat.pk], checks)[0].findings
    if MODEL_DISAGREES in checks:
        rows = ranked_disagreements(researcher.study).filter(revision__chat=chat)
        findings += map(as_finding, rows)
    if not findings:
        raise PassedOver.FINDING_GONE().error()
    return findings


def _reason(findings: Sequence[Finding]) -> Fact:
    return Reason.AUDIT_FOUND(checks=sorted({finding.check for finding in findings}))
