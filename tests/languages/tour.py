"""Every page that a worker, a reviewer or an author meets, opened in a browser."""

from django.core.cache import cache
from django.urls import reverse
from django.utils import timezone
from msgspec.structs import replace

from annotation.services.claims import claim_task
from collector.services import chatting
from corpus.models import Status, TaskKind
from corpus.services.tasks import claim
from questionnaires.services.building import delete_questionnaire
from studies.crowd.onboarding import finish_tutorial, publish_texts
from studies.membership.invitations import invite
from studies.membership.members import set_standing
from studies.models import Member, Role
from tests.support import crowd
from tests.support.annotating import annotate, edited, set_annotation_options
from tests.support.cast import ANNOTATED
from tests.support.chatting import LINES, finish, pair, talk
from tests.support.desk import furnish_desk
from tests.support.questionnaires import ask, mislead
from tests.support.reviewing import review
from tests.support.roles import WizardStudy
from tests.support.scheme import ACT, GENERIC, set_scheme


class Tour:
    """Each leg yields a name whenever `page` shows something new."""

    def __init__(self, cast, visit, **options):
        self.cast, self.study, self._visit, self._options = cast, cast.study, visit, options
        self.page = None

    def begin_as(self, person, path):
        if self.page:
            self.page.close()
        self.page = self._visit(person, path, **self._options)

    def path(self, route, *arguments):
        return crowd.page_of(self.study, route, *arguments)

    def go(self, route, *arguments):
        self.page.goto(self.path(route, *arguments))

    def press(self, selector="main .button.primary"):
        with self.page.expect_navigation():
            self.page.locator(selector).first.press("Enter")

    def entering(self):
        cache.clear()
        crowd.open_to_prolific(self.cast)
        publish_texts(self.study, consent="You may stop.", instructions="Be kind.")
        crowd.set_admission(self.study, qualification_for=["annotation"])
        gold = self.cast.annotated_chat(status=Status.GOLD)
        self.begin_as(None, crowd.prolific_link(self.study, "no id"))
        yield "bad link"
        self.page.goto(crowd.prolific_link(self.study, "p1"))
        yield "welcome"
        self.press()
        yield "consent"
        worker = self.study.members.get(participant_id="p1")
        self.press()
        yield "instructions"
        asked = ask(self.study)
        self.press()
        self.press()
        yield "questionnaire with faults"
        delete_questionnaire(asked)
        self.go("studies:home")
        yield "home before the steps"
        self.go("tutorial")
        self.page.wait_for_selector(".word")
        yield "tutorial"
        finish_tutorial(worker)
        self.go("qualification")
        yield "qualification"
        wrong = edited(edited(ANNOTATED, 0, 1), 1, 0, gender="male")
        answer = worker.answers.create(
            chat=gold, attempt=1, document=wrong, submitted_at=timezone.now()
        )
        self.go("feedback", answer.pk)
        yield "feedback"
        crowd.work(worker, "chat")
        self.go("finish")
        yield "earnings"
        mislead(worker)
        self.press("button[name=early]")
        yield "debriefing"
        self.press()
        yield "completion code"
        self.page.goto("/nowhere/")
        yield "not found"
        self.page.goto(reverse("accounts:sign_in"))
        yield "sign-in"
        self.begin_as(None, reverse("accounts:invitation", args=[invite(self.study, Role.WORKER)]))
        yield "invitation"

    def chatting(self):
        cast, worker = self.cast, self.cast.worker
        crowd.set_pay(self.study, chat_rate="0.85", wait_rate="0.30")
        cast.scenario(chats_wanted=1)
        self.begin_as(worker, self.path("studies:home"))
        yield "home"
        self.press()
        self.page.wait_for_selector("#clock:not(:empty)")
        yield "waiting room"
        self.go("chat:alternatives")
        yield "alternatives"
        room, first, second = pair(worker, cast.person(Role.WORKER))
        talk(room, first, second)
        chatting.offer_to_finish(room, (second if first == worker else first).pk)
        self.go("chat:room", room)
        self.page.wait_for_selector("#partner-agrees")
        yield "chat"
        finish(room, worker)
        self.go("chat:room", room)
        yield "end of a chat"
        cast.scenario(chats_wanted=1)
        self.go("studies:home")
        self.press(f"form[action='{self.path('chat:solo')}'] button")
        self.page.wait_for_selector("#turns:not(:empty)")
        yield "solo chat"
        chatting.leave(worker.seats.latest("pk").room_id, worker.pk)

        wizards = WizardStudy(cast, has_desk=True)
        furnish_desk(self.study)
        wizards.go_on_duty()
        self.begin_as(wizards.wizard, self.path("chat:queue"))
        self.page.wait_for_selector("#clock:not(:empty)")
        yield "on duty"
        room = wizards.chat(worker)[0]
        self.go("chat:room", room)
        self.page.locator("#desk").evaluate("(desk) => desk.open = true")
        self.page.wait_for_selector("#desk-results > *")
        yield "desk"
        self.begin_as(worker, self.path("chat:room", room))
        yield "goals"

    def annotating(self):
        cast, worker = self.cast, self.cast.worker
        set_scheme(self.study, attributes=[GENERIC, replace(ACT, required=False)])
        cast.chat()
        annotate(worker, edited(ANNOTATED, 1, 1, gender="male"))
        self.begin_as(cast.reviewer, self.path("studies:home"))
        yield "reviewer's home"
        self.press()
        self.page.wait_for_selector(".word")
        yield "review"
        self.press(".review-head a[href*=redact]")
        yield "redaction"
        review(cast.reviewer, score=4, passed=False)

        self.begin_as(worker, self.path("annotation:task", claim_task(worker).pk))
        self.page.locator(".word").first.click()
        yield "editor"
        self.go("annotation:guidelines")
        yield "guidelines"
        annotate(worker)
        self.begin_as(cast.reviewer, self.path("studies:home"))
        self.press()
        self.page.wait_for_selector(".word")
        yield "verifying a fix"
        review(cast.reviewer)

        set_annotation_options(self.study, double_percent=100)
        cast.chat()
        annotate(worker)
        annotate(cast.person(Role.WORKER), edited(edited(ANNOTATED, 1, 2), 0, 0, gender="male"))
        self.go("review:task", claim(cast.reviewer, [TaskKind.ADJUDICATE]).pk)
        yield "adjudication"

        cast.scenario()
        room, first, second = pair(cast.person(Role.WORKER), cast.person(Role.WORKER))
        talk(room, first, second, [*LINES, "ring me on +44 20 7946 0958"])
        finish(room, first, second)
        self.go("review:task", claim(cast.reviewer, [TaskKind.SCREEN]).pk)
        yield "flagged chat"
        set_standing(cast.reviewer, Member.Standing.PAUSED, "Too quick")
        self.go("studies:home")
        yield "paused"
        self.go("studies:people")
        yield "wrong role"

    def writing(self):
        self.begin_as(self.cast.author, self.path("scenarios:write"))
        yield "new scenario"
        typed = {"summary": "A move to Oslo.", "first_name": "Kim", "second_name": "Lee"}
        for name, text in typed.items():
            self.page.fill(f"[name={name}]", text)
        for place in ("first", "second"):
            self.page.select_option(f"[name={place}_gender]", "female")
        self.press()
        yield "scenario"
        self.go("scenarios:list")
        yield "scenarios"
        self.page.goto(reverse("accounts:change_password"))
        yield "password"


LEGS = [Tour.entering, Tour.chatting, Tour.annotating, Tour.writing]
