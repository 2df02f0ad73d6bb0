"""Which accepted chats teach a study's models, and which test them."""

from enref.conversation import Conversation
from enref.errors import EnrefError
from mlassist.engines.registry import MIN_CONVERSATIONS
from mlassist.models import ScenarioLot
from mlassist.selectors import accepted_revisions
from studies.models import Study

ONE_IN = 5
MIN_HELD_OUT = 2


def divide(study: Study) -> tuple[list[int], list[int]]:
    """The IDs of the revisions to learn from, and of those held out.

    An imported eval split does neither, and no held-out or eval text is learnt.
    """
    columns = "pk", "chat__scenario_key", "chat__public_id", "chat__text_key", "chat__split"
    rows = list(accepted_revisions(study).order_by("chat").values_list(*columns))
    usable = [(pk, key or name, text) for pk, key, name, text, split in rows if split != "eval"]
    lots = _lots(study, [scenario for _, scenario, _ in usable])
    held_out = {pk: text for pk, scenario, text in usable if lots[scenario]}
    unseen = {*held_out.values(), *(text for *_, text, split in rows if split == "eval")}
    learning = [pk for pk, scenario, text in usable if not lots[scenario] and text not in unseen]
    if len(learning) < MIN_CONVERSATIONS or len(held_out) < MIN_HELD_OUT:
        raise EnrefError(
            f"Training needs at least {MIN_CONVERSATIONS} accepted chats to learn from, and "
            f"{MIN_HELD_OUT} from other scenarios to be tested on. So far the study has "
            f"{len(learning)} and {len(held_out)}."
        )
    return learning, list(held_out)


def documents(study: Study, revisions: list[int]) -> list[Conversation]:
    wanted = set(revisions)
    rows = accepted_revisions(study).order_by("chat").values_list("pk", "document").iterator()
    return [document for pk, document in rows if pk in wanted]


def _lots(study: Study, scenarios: list[str]) -> dict[str, bool]:
    """Every fifth scenario is held out, starting with the second."""
    lots = dict(ScenarioLot.objects.filter(study=study).values_list("scenario_key", "held_out"))
    new = [key for key in dict.fromkeys(scenarios) if key not in lots]
    drawn = {key: number % ONE_IN == 1 for number, key in enumerate(new, len(lots))}
    ScenarioLot.objects.bulk_create(
        (ScenarioLot(study=study, scenario_key=key, held_out=held) for key, held in drawn.items()),
        ignore_conflicts=True,
    )
    return lots | drawn
