"""The demo's consent, questions and data statement, so that its card is like a real one."""

from collections.abc import Sequence
from itertools import cycle

from msgspec.structs import replace

from questionnaires.definitions import Definition, Moment
from questionnaires.questions import Answer, Kind, Question
from questionnaires.selectors import Occasion
from questionnaires.services.answering import answer
from questionnaires.services.building import save_questionnaire
from releases.services.statements import change_statement
from studies.crowd.onboarding import finish_instructions, give_consent, publish_texts
from studies.models import Member, Study

_CONSENT = (
    "This is a demonstration. You write or mark short made-up chats, which may be published with "
    "their marks and with counts of your answers. You may stop at any time."
)
_INSTRUCTIONS = (
    "Play your role as you would text a friend, and write nothing true about anyone. Then mark "
    "the people and places in other people's chats."
)
_LANGUAGES = ("English", "Polish", "Portuguese", "Another")
_COUNTRIES = ("United Kingdom", "Ireland")
_ABOUT_YOU = Definition(
    title="About you",
    moment=Moment.ENTRY,
    questions=(
        Question(key="age", kind=Kind.NUMBER, text="How old are you?", low=18, high=120),
        Question(key="language", kind=Kind.ONE, text="Your first language", choices=_LANGUAGES),
        Question(key="country", kind=Kind.ONE, text="Where do you live?", choices=_COUNTRIES),
    ),
)
_STATEMENT = {
    "purpose": "To show what a release from Enref holds. The chats are everyday text messages "
    "between two friends or relatives.",
    "intended_use": "Trying out Enref and programs that read its releases. It is not for training "
    "or evaluating a model.",
    "limits": "It is tiny, and a language model wrote and labelled all of it, so it represents no "
    "real speakers. Its agreement figures come from planted slips. The risk is that someone takes "
    "it for people's work.",
    "recruitment": "Nobody was recruited or paid. The rates are examples, set to be above "
    "Prolific's minimum of £6 an hour.",
    "ethics": "None was sought, since no person took part.",
    "sensitive_content": "All names and events are made up.",
    "funding": "None.",
}


def do_paperwork(study: Study, workers: Sequence[Member]) -> None:
    """The sample people go through the steps, which are then lifted for the demo's visitors."""
    publish_texts(study, consent=_CONSENT, instructions=_INSTRUCTIONS)
    for member in workers:
        give_consent(member, 1)
        finish_instructions(member)
    questionnaire = save_questionnaire(study, _ABOUT_YOU)
    languages = cycle(
        ["English", "Polish", "English", "Portuguese", "English", "Another", "English"]
    )
    for number, member in enumerate(workers):
        answers: dict[str, Answer] = {"age": 21 + 3 * number, "language": next(languages)}
        answers["country"] = _COUNTRIES[number % 3 == 0]
        answer(member, Occasion(questionnaire), questionnaire.version, answers)
    save_questionnaire(study, replace(questionnaire.definition, is_asked=False), questionnaire)
    publish_texts(study, consent="", instructions="")
    change_statement(study, _STATEMENT)
