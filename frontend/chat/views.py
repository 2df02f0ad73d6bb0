"""A worker's pages, from the waiting room to the end of a chat."""

from typing import Any, cast

import msgspec
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from collector import pay, selectors
from collector.casting import Casting
from collector.drafts import gets_drafts
from collector.hot_queries import room_with_seats
from collector.models import MAX_MESSAGE_LENGTH, ChatSettings, Report, Seat
from collector.services import chatting, queue
from collector.services.rooms import seat_among
from enref.errors import EnrefError
from frontend.access import study_view
from frontend.chat import protocol
from frontend.chat.briefing import briefing_for
from frontend.chat.forms import ReportForm
from frontend.chat.offers import PAIRED_TITLE
from frontend.chat.partners import told_about_partners
from frontend.chat.rates import terms_of_duty
from frontend.desk.in_room import desk_data
from frontend.questionnaires.due import address_after_work
from frontend.repeats import repeatable
from frontend.requests import json_body
from frontend.studies.offers import offers_for
from studies.models import Member, PaySettings, Role, Work
from studies.pay.money import written
from studies.rows import having, row_with
from studies.wording import gettext


@study_view(Role.WORKER)
@repeatable
@require_POST
def join(request: HttpRequest, member: Member) -> HttpResponse:
    queue.join(member)
    return redirect("chat:queue", member.study.slug)


@study_view(Role.WORKER)
def waiting_room(request: HttpRequest, member: Member) -> HttpResponse:
    ticket = selectors.ticket_of(member)
    shift = ticket.shift if ticket else selectors.open_shift(member)
    if ticket is None:
        if seat := selectors.open_seat(member):
            return redirect("chat:room", member.study.slug, seat.room_id)
        if shift is None:
            return redirect("studies:home", member.study.slug)
        if address := address_after_work(member):
            return redirect(address)
    # Cookies are kept by host name, so the other name of this machine has a sign-in of its own.
    other_name = "127.0.0.1" if request.get_host().startswith("localhost") else "localhost"
    port = request.get_host().rpartition(":")[2] if ":" in request.get_host() else "80"
    context = {
        "settings": ChatSettings.of(member.study),
        "second_tab": f"{other_name}:{port}",
        "shift": shift,
        "terms": shift and terms_of_duty(member, shift.rate, is_hourly=shift.is_hourly),
        "wait_due": ticket and pay.wait_due(ticket),
        "paid_for_waiting": pay.paid_for_waiting(member),
    }
    return render(request, "chat/queue.html", context)


@study_view(Role.WORKER)
def alternatives(request: HttpRequest, member: Member) -> HttpResponse:
    offers = [o for o in offers_for(member) if o.url and o.title != gettext(PAIRED_TITLE)]
    context = {
        "offers": offers,
        "paid_for_waiting": pay.paid_for_waiting(member),
        "currency": PaySettings.of(member.study).currency,
    }
    return render(request, "chat/alternatives.html", context)


@study_view(Role.WORKER)
@repeatable
@require_POST
def leave_queue(request: HttpRequest, member: Member) -> HttpResponse:
    shift = selectors.open_shift(member)
    queue.leave(member)
    if shift and not selectors.open_shift(member):
        earned, currency = pay.paid_for_duty(shift), PaySettings.of(member.study).currency
        paid = gettext(
            "You are off duty. You earned {amount} for this shift.",
            amount=written(earned, currency),
        )
        messages.success(request, paid if earned else gettext("You are off duty."))
    return redirect("crowd:finish" if "stop" in request.POST else "studies:home", member.study.slug)


@study_view(Role.WORKER)
@require_POST
def poll_queue(request: HttpRequest, member: Member) -> HttpResponse:
    asked = json_body(request, cast(Any, protocol.QueueRequest))
    return _result(protocol.answer_in_queue(member.pk, asked))


@study_view(Role.WORKER)
@repeatable
@require_POST
def start_solo(request: HttpRequest, member: Member) -> HttpResponse:
    return redirect("chat:room", member.study.slug, queue.start_solo(member))


@study_view(Role.WORKER)
def room(request: HttpRequest, member: Member, room_id: int) -> HttpResponse:
    update = chatting.catch_up(_seat(member, room_id).room_id, member.pk)
    _, seats = room_with_seats(room_id, lock=False)
    seat = seat_among(seats, member.pk)
    seat.member = member
    if not seat.is_taken:
        return _ending(request, member, seat, seats)
    version = having(seat.room, "scenario_version").scenario_version
    data = {
        "url": reverse("chat:poll_room", args=[member.study.slug, room_id]),
        "storageKey": _storage_key(member, room_id),
        "role": seat.role,
        "playsBoth": seat.plays_both,
        "names": [character.name for character in version.characters],
        "optional": [character.optional for character in version.characters],
        "mustTickGoals": bool(seat.kind and seat.kind.must_tick_goals),
        "minTurns": seat.room.min_turns,
        "blocksPasting": ChatSettings.of(member.study).block_pasting,
        "maxLength": MAX_MESSAGE_LENGTH,
        "update": msgspec.to_builtins(update),
    }
    briefing, shift = briefing_for(seat), seat.shift
    partners = [other for other in update.seats if other.role != seat.role]
    is_left_alone = partners and all(other.seconds_left is None for other in partners)
    context = {
        "seat": seat,
        "briefing": briefing,
        "told": told_about_partners(member, seat, seats),
        "gets_drafts": gets_drafts(seat),
        "has_partner": bool(partners),
        "users_waiting": shift and selectors.users_waiting(shift.kind, Casting(member.study)),
        "can_change_partner": is_left_alone and queue.can_change_partner(member, room_id),
        "rates": {work: pay.seat_rate(seat, work) for work in (Work.CHAT, Work.WAIT)},
        "report_form": _report_form(seat),
        "desk": desk_data(member, seat),
        "data": data,
    }
    return render(request, "chat/room.html", context)


@study_view(Role.WORKER)
@require_POST
def poll_room(request: HttpRequest, member: Member, room_id: int) -> HttpResponse:
    seat = _seat(member, room_id)
    asked = json_body(request, cast(Any, protocol.RoomRequest))
    return _result(protocol.answer_in_room(room_id, member.pk, seat.role, asked))


@study_view(Role.WORKER)
@require_POST
def carry_on_alone(request: HttpRequest, member: Member, room_id: int) -> HttpResponse:
    chatting.carry_on_alone(_seat(member, room_id).room_id, member.pk)
    return redirect("chat:room", member.study.slug, room_id)


@study_view(Role.WORKER)
@require_POST
def leave_room(request: HttpRequest, member: Member, room_id: int) -> HttpResponse:
    seat = _seat(member, room_id)
    if "queue_again" in request.POST:
        queue.change_partner(member, seat.room_id)
        return redirect("chat:queue", member.study.slug)
    chatting.leave(seat.room_id, member.pk)
    return redirect("chat:room", member.study.slug, room_id)


@study_view(Role.WORKER)
@require_POST
def report(request: HttpRequest, member: Member, room_id: int) -> HttpResponse:
    seat = _seat(member, room_id)
    form = _report_form(seat, request.POST)
    if not form.is_valid():
        field, errors = next(iter(form.errors.items()))
        raise EnrefError(
            gettext(
                "The report was not sent. {question} {fault}",
                question=form[field].label,
                fault=errors[0],
            ),
            code="invalid",
        )
    reason, comment = Report.Reason(form.cleaned_data["reason"]), form.cleaned_data["comment"]
    chatting.report_partner(seat.room_id, member.pk, reason, comment, form.cleaned_data.get("role"))
    return redirect("chat:room", member.study.slug, room_id)


def _report_form(seat: Seat, data: QueryDict | None = None) -> ReportForm:
    names = enumerate(character.name for character in seat.room.scenario_version.characters)
    return ReportForm([(role, name) for role, name in names if role != seat.role], data)


def _seat(member: Member, room_id: int) -> Seat:
    if (seat := row_with(Seat, room_id=room_id, member_id=member.pk)) is None:
        raise Http404
    return seat


def _storage_key(member: Member, room_id: int) -> str:
    # A room's ID may come again on a new database, at the same address.
    return f"enref-chat:{member.pseudonym}:{room_id}"


def _ending(request: HttpRequest, member: Member, seat: Seat, seats: list[Seat]) -> HttpResponse:
    mode = ChatSettings.Mode.SOLO if seat.waited_seconds is None else ChatSettings.Mode.PAIRED
    has_lost_someone = any(other.state != Seat.State.STAYED for other in seats)
    may_report = seat.state == Seat.State.STAYED and has_lost_someone
    if duty := seat.kind_id if seat.shift_id else None:
        again = reverse("chat:go_on_duty", args=[member.study.slug, duty])
    else:
        route = "chat:solo" if mode == ChatSettings.Mode.SOLO else "chat:join"
        again = reverse(route, args=[member.study.slug])
    context = {
        "seat": seat,
        "earned": pay.paid_for(seat),
        "chat_rate": pay.seat_rate(seat, Work.CHAT),
        "currency": PaySettings.of(member.study).currency,
        "data": {"storageKey": _storage_key(member, seat.room_id), "lastKey": seat.last_key},
        "model_failed": any(s.state == Seat.State.FAILED and not s.is_optional for s in seats),
        "has_reported": bool(row_with(Report, room_id=seat.room_id, reporter_id=member.pk)),
        # One whose chat ended when another went had no time to report them from it.
        "report_form": _report_form(seat) if may_report else None,
        "is_on_duty": bool(seat.shift and not seat.shift.ended_at),
        "can_chat_again": selectors.chat_obstacle(member, mode, duty=duty) is None
        and not address_after_work(member),
        "again": again,
    }
    return render(request, "chat/ending.html", context)


def _result(result: object) -> HttpResponse:
    return HttpResponse(msgspec.json.encode({"result": result}), content_type="application/json")
