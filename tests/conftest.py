import gc
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.needs import missing

pytest_plugins = [
    "tests.support.cast",
    "tests.support.chatting",
    "tests.support.commands",
    "tests.support.crowd",
    "tests.support.live",
    "tests.support.database",
    "tests.support.language_model",
    "tests.support.pseudo_locale",
    "tests.support.trackers",
]

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"

settings.register_profile(
    "enref",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("enref")


def pytest_collection_finish():
    # Or every full collection would walk all the objects that the imports made.
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public corpora. Without it a test is skipped, or fails in CI."""
    if not SHARED_DATA.is_dir():
        missing("The public corpora are not in ../shared/data (see docs/development.md).")
    return SHARED_DATA
