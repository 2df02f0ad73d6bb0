"""The quick reads give what the ORM gives."""

from decimal import Decimal

import pytest
from django.apps import apps
from django.conf import settings
from django.utils import timezone

from collector.models import Seat
from studies.models import Member, Role, Study
from studies.rows import having, row_with, rows_with, same_query, update_rows
from tests.support.chatting import pair
from tests.support.queries import statements


def values(rows):
    return [{f.attname: getattr(row, f.attname) for f in row._meta.fields} for row in rows]


def test_every_table_gives_the_rows_and_values_of_the_orm(cast):
    cast.scenario(), cast.chat()
    pair(cast.worker, cast.person(Role.WORKER))
    Seat.objects.filter(role=0).update(rate="1.50", goals_done=[1], is_optional=True)
    ours = {name.rpartition(".")[2] for name in settings.DATA_APPS}
    rows = [row for m in apps.get_models() if m._meta.app_label in ours for row in m.objects.all()]

    assert len({type(row) for row in rows}) > 8
    for row in rows:
        assert values(rows_with(type(row), **{row._meta.pk.column: row.pk})) == values([row])
    assert rows_with(Seat, role=1, kind_id=None) == list(Seat.objects.filter(role=1))
    assert rows_with(Seat, role=0, rate=None) == []


def test_a_row_that_was_read_quickly_can_be_followed_changed_and_saved(cast):
    member = row_with(Member, id=cast.worker.pk)
    assert statements(lambda: having(member, "study", "user")) == 2
    assert statements(lambda: (having(member, "study").study, member.user)) == 0

    member.is_reviewer = True
    member.save()
    assert Member.objects.get(pk=member.pk, study=member.study).is_reviewer


def test_an_update_changes_only_the_rows_that_match(cast):
    cast.scenario()
    pair(cast.worker, cast.person(Role.WORKER))
    moment = timezone.now()

    assert (
        update_rows(Seat, {"deadline": moment, "rate": Decimal("1.50")}, role=0, kind_id=None) == 1
    )
    assert update_rows(Seat, {"rate": 0}, role=1, deadline=moment) == 0
    assert update_rows(Seat, {"goals_done": [2]}, deadline=moment) == 1
    changed = Seat.objects.get(deadline=moment)
    assert (changed.role, changed.rate, changed.goals_done) == (0, Decimal("1.50"), [2])


@pytest.mark.parametrize("pk", [0, -1, 2**31, 2**63, 10**30])
def test_a_number_that_is_no_id_finds_nothing(cast, pk):
    assert row_with(Study, id=pk) is None


def test_a_kept_query_follows_its_arguments_and_the_table(cast):
    workers = same_query(
        lambda is_worker: Member.objects.filter(is_worker=is_worker).values_list("pk")
    )
    assert (cast.worker.pk,) in workers(True)
    assert (cast.worker.pk,) not in workers(False)
    Member.objects.update(is_worker=False)
    assert workers(True) == []
