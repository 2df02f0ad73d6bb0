from studies.models.accounts import AccessLink, User
from studies.models.jobs import Job
from studies.models.members import Invitation, Member, Role
from studies.models.pay import LedgerEntry, PaySettings, Work
from studies.models.study import Study, StudySettings

__all__ = [
    "AccessLink",
    "Invitation",
    "Job",
    "LedgerEntry",
    "Member",
    "PaySettings",
    "Role",
    "Study",
    "StudySettings",
    "User",
    "Work",
]
