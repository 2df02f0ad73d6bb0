"""What a card says of the people behind a dataset, and in the researcher's own words."""

from collections.abc import Iterator

from msgspec import UNSET

from enref.checks import CONTACT_CHECKS
from enref.checks.contact import speaker_contact
from enref.checks.summary import counted
from releases.dataset.facts import People, StudyFacts, Workload
from releases.dataset.manifest import Manifest
from releases.dataset.markdown import bullets, paragraphs, table, text
from releases.dataset.shares import cost_of_writers_apart
from releases.dataset.small_groups import MIN_GROUP
from releases.dataset.statement import SECTIONS

_ROUTES = {
    "prolific": "Came from Prolific",
    "platform": "Came through the link for a crowd platform",
    "invited": "Invited by the researchers",
    "researchers": "Researchers of the study",
}


def written(facts: StudyFacts, *keys: str) -> Iterator[str]:
    """The researcher's sections, without the empty ones."""
    for key in keys:
        yield from _section(f"## {SECTIONS[key].title}", *_words(facts, key))


def sections(manifest: Manifest, facts: StudyFacts) -> Iterator[str]:
    people = facts.people
    yield from _section("## People", *_work(facts))
    yield from _section("## Demographics", *_demographics(people))
    yield from _section("## Recruitment", *_words(facts, "recruitment"), *_recruitment(people))
    yield from _section("## Pay", *_pay(facts))
    yield from _section("## Consent", *_consent(people))
    yield from written(facts, "ethics")
    yield from _section(
        f"## {SECTIONS['sensitive_content'].title}",
        *_words(facts, "sensitive_content"),
        *_contact_details(manifest, facts),
    )


def writers_in_splits(manifest: Manifest, facts: StudyFacts) -> Iterator[str]:
    people = facts.people
    if len(people.writers) > 1 and not people.sharing_writers:
        yield "No known writer is in two splits."
    for split, sharing in people.sharing_writers.items():
        size = counted(manifest.counts[split].conversations, "conversation")
        other = "train or dev" if split == "eval" and "dev" in people.writers else "train"
        yield f"In {split}, {sharing:,} of {size} had a writer who is also in {other}."
    if manifest.options.writers_apart:
        left_out = len(manifest.between_writers)
        yield cost_of_writers_apart(left_out, len(manifest.conversations))
        if left_out:
            yield (
                "The manifest lists them. To lose few, the draw prefers to hold out writers and "
                "scenarios that have few conversations, so the splits may differ in kind."
            )
    if people.writers and (imported := facts.modes.get("imported")):
        yield f"The writers of {counted(imported, 'imported conversation')} are not known."


def _section(heading: str, *body: str) -> list[str]:
    return [heading, *body] if any(body) else []


def _words(facts: StudyFacts, key: str) -> Iterator[str]:
    return paragraphs(facts.statement.get(key, ""))


def _people(count: int) -> str:
    return f"{count:,} {'person' if count == 1 else 'people'}"


def _work(facts: StudyFacts) -> Iterator[str]:
    people = facts.people
    if not people.count:
        return
    yield f"{_people(people.count)} worked on these conversations in Enref."
    header = ("Role", "Dates (UTC)", "People", "Median each", "Most by one")
    yield table(header, map(_workload, people.workloads), words=2)
    notes = ["The last two columns count conversations"]
    if any(workload.who == "Scenario authors" for workload in people.workloads):
        notes.append(" (for scenario authors, scenarios)")
    if sum(workload.people for workload in people.workloads) > people.count:
        notes.append(". Some people had more than one role")
    yield f"{''.join(notes)}."
    if imported := facts.modes.get("imported"):
        yield f"Whoever made the {counted(imported, 'imported conversation')} is not counted."


def _workload(work: Workload) -> tuple[object, ...]:
    dates = " to ".join(dict.fromkeys(day.isoformat() for day in (work.first, work.last)))
    most = f"{work.most_pieces:,} of {work.things:,} ({work.most_pieces / work.things:.0%})"
    return work.who, dates, work.people, f"{work.median_pieces:,g}", most


def _demographics(people: People) -> Iterator[str]:
    if not people.demographics:
        yield "No demographics are reported." if people.count else ""
        return
    yield (
        f"These are self-reported. Each table counts those of the {_people(people.count)} who "
        f"answered, whatever their role. Groups of fewer than {MIN_GROUP} are merged with others."
    )
    for groups in people.demographics:
        answered = sum(size for _, size in groups.sizes)
        rows = ((answer, size, f"{size / answered:.0%}") for answer, size in groups.sizes)
        yield table((groups.question, "People", "Share"), rows)
    if untold := [f"“{text(g.question)}”" for g in people.demographics if not g.sizes]:
        yield f"The groups were too small to report the answers to {', '.join(untold)}."


def _recruitment(people: People) -> Iterator[str]:
    counts = [(how, people.routes.get(route, 0)) for route, how in _ROUTES.items()]
    counts.append(("Passed a test on chats with known answers", people.passed_qualification))
    yield bullets(
        f"{what}: {count:,} of {_people(people.count)}." for what, count in counts if count
    )
    if people.failed_qualification:
        yield f"In the whole study, {_people(people.failed_qualification)} did not qualify."
    if people.paused:
        yield f"At the time of release, the study had paused the work of {_people(people.paused)}."
    if people.hidden_tests:
        tests = counted(people.hidden_tests, "hidden test")
        yield f"The annotators also did {tests}, on chats with known answers."


def _pay(facts: StudyFacts) -> Iterator[str]:
    if not (pay := facts.pay):
        yield "The study recorded no pay."
        return
    currency = text(pay.currency)
    yield f"In the whole study, {_people(pay.workers)} earned pay."
    if pay.median_per_hour and pay.range_per_hour:
        least, most = pay.range_per_hour
        spread = f", from {least} to {most}" if least != most else ""
        yield (
            f"Median earnings were {pay.median_per_hour} {currency} an hour{spread}. That is each "
            f"person's pay over the time that Enref measured, for the {_people(pay.timed)} with "
            "timed work. Time outside tasks, such as reading the instructions, is not in it."
        )
    if pay.visit_per_hour:
        yield (
            "For completed visits from a platform, the mean pay over the median time from entry to "
            f"completion code was {pay.visit_per_hour} {currency} an hour."
        )
    if pay.base_reward is not UNSET:
        reward = " to ".join(dict.fromkeys(pay.base_reward))
        yield (
            f"The platform's reward for a completed visit was {reward} {currency}. Work was priced "
            "as below, and what a worker earned above the reward was owed as a bonus."
        )
    rows = (
        (work.capitalize(), a if a == b else f"{a} to {b}") for work, (a, b) in pay.rates.items()
    )
    yield table(("Work", f"Pay for one, in {pay.currency}"), rows)


def _consent(people: People) -> Iterator[str]:
    if people.consented:
        yield f"{people.consented:,} of the {_people(people.count)} agreed to a consent form."
        if people.researchers_without_consent:
            yield f"Of the others, {people.researchers_without_consent:,} ran the study."
        if others := people.count - people.consented - people.researchers_without_consent:
            yield (
                f"No consent was recorded for {_people(others)}. Enref asks only workers, and not "
                "those who only review or write scenarios."
            )
        if people.revoked is not UNSET:
            yield (
                f"{_people(people.revoked)} later revoked their consent on Prolific. Their work is "
                "in this release, and their answers are not in its demographics."
            )
    elif people.count:
        yield "Nobody's consent was recorded in Enref."
    if people.misled:
        yield (
            f"The study hid the truth about a partner from {_people(people.misled)}, of whom "
            f"{people.debriefed:,} confirmed reading the debriefing."
        )


def _contact_details(manifest: Manifest, facts: StudyFacts) -> Iterator[str]:
    found = sum(manifest.audit.get(check, 0) for check in (*CONTACT_CHECKS, speaker_contact.id))
    result = f"{counted(found, 'place')} that may hold one" if found else "none"
    yield (
        "Enref searched the released turns and speakers' names for e-mail addresses, phone "
        f"numbers, links and Prolific IDs, and found {result}. It has no such search for real "
        "names or offensive language."
    )
    if redacted := facts.steps.redacted:
        yield f"Words were masked with `x` in {counted(redacted, 'conversation')}."
