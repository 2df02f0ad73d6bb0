"""The study's folder as a release holds it, without what the researcher has left out."""

from collections.abc import Collection

from msgspec.structs import replace

from collector.desk.reading import Sheet
from collector.desk.services import Content, content_of
from releases.dataset.options import MethodPart
from releases.gathering.masking import Masking
from stewardship.folder.design import Design, design_of
from stewardship.folder.exporting import files_of
from studies.models import EntrySettings, Study

#: The part of a release's method that each long text of the settings belongs to.
_TEXTS: dict[tuple[str, str], MethodPart] = {
    ("annotation", "guidelines"): "guidelines",
    ("consent", "instructions"): "instructions",
    ("consent", "consent_text"): "consent",
    ("debriefing", "debriefing"): "consent",
}


def released_folder(
    study: Study, leave_out: Collection[MethodPart], masking: Masking
) -> dict[str, bytes]:
    def shown(part: MethodPart, text: str) -> str:
        return "" if part in leave_out else text

    design, clean = design_of(study), masking.throughout
    for (section, key), part in _TEXTS.items():
        design.settings[section][key] = shown(part, design.settings[section][key])
    if not design.settings["consent"]["consent_text"]:
        # A folder that opens the entry link with no consent form is refused.
        design.settings["entry"]["platform"] = EntrySettings.Platform.NONE.value
    kinds = [
        replace(kind, instructions=shown("instructions", kind.instructions))
        for kind in design.role_kinds or ()
    ]
    tables = {} if "desk" in leave_out else design.tables or {}
    names = clean(list(tables))
    public = Design(
        settings=clean(design.settings),
        role_kinds=clean(kinds),
        scenarios=[] if "scenarios" in leave_out else clean(design.scenarios),
        questionnaires=clean(design.questionnaires),
        tables={n: _table(rows, masking) for n, rows in zip(names, tables.values(), strict=True)},
        guidelines=clean(shown("guidelines", design.guidelines)),
    )
    return files_of(public, public=True)


def _table(content: Content, masking: Masking) -> Content:
    """A restaurant's number is nobody's private detail, and the chats quote it, so it stays."""
    sheet = content.sheet
    headings, *columns = (
        list(map(masking.without_codes, cells)) for cells in (sheet.headings, *sheet.columns)
    )
    return content if (masked := Sheet(headings, columns)) == sheet else content_of(masked)
