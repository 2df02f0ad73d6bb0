"""What a page calls each check. Its ID is for files and commands."""

TITLES = {
    "invalid-span": "Mark outside the text",
    "empty-entity": "Mark without an entity",
    "unknown-type": "Unknown type",
    "forbidden-group": "Group of the wrong type",
    "self-member": "Group inside itself",
    "repeated-member": "Member listed twice",
    "members-without-group": "Members without a group",
    "missing-attribute": "Missing value",
    "bad-attribute": "Value not on offer",
    "pronoun-number": "One or several mixed up",
    "pronoun-gender": "Gender against its pronoun",
    "pronoun-speaker": "“I” or “you” mixed up",
    "unmarked-pronoun": "Unmarked pronoun",
    "changing-type": "Type changes",
    "changing-property": "Gender or number changes",
    "changing-attribute": "Attribute changes",
    "unknown-member": "Unknown member",
    "nested-group": "Group inside a group",
    "repeated-span": "Marked twice",
    "changing-members": "Members change",
    "single-member": "Group of one",
    "overlapping-span": "Overlapping marks",
    "many-entities": "Many entities",
    "scenario-overlap": "Retells its scenario",
    "pasted-scenario": "Copies its scenario",
    "repeated-turn": "Repeated turn",
    "too-little-text": "Too little text",
    "email-address": "E-mail address",
    "phone-number": "Phone number",
    "link": "Web address",
    "prolific-id": "Prolific ID",
    "speaker-contact": "Contact detail as a speaker's name",
    "duplicate-text": "Copy of another chat",
    "split-leak": "In both train and eval",
}


def check_title(check_id: str) -> str:
    """A check that is not listed, such as one of an app's own, goes by the words of its ID."""
    return TITLES.get(check_id) or check_id.replace("-", " ").capitalize()
