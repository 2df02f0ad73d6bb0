import pytest

from studies.models import Role
from tests.support.cast import Cast
from tests.support.chatting import pair


@pytest.fixture
def cast(site):
    cast = Cast()
    cast.scenario()
    return cast


@pytest.fixture
def room(cast):
    return pair(cast.worker, cast.person(Role.WORKER))
