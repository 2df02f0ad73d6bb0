"""Recording which wording a person worked under, since a researcher may change it at any time."""

import hashlib
from typing import Any

from studies.crowd.models.texts import TextUse, TextVersion
from studies.membership.models import Member
from studies.rows import insert, row_with


def note_use(member: Member, kind: TextVersion.Kind, text: str, *, role: str = "") -> None:
    if not (text := "\n".join(text.strip().splitlines())):
        return
    digest = hashlib.sha256(text.encode()).hexdigest()
    key: dict[str, Any] = {"kind": kind, "role": role, "sha256": digest}
    version = row_with(TextVersion, study_id=member.study_id, **key)
    if version is None:
        version, _ = member.study.text_versions.get_or_create(defaults={"text": text}, **key)
    insert(TextUse(member=member, version=version), unless_there=True)
