import os

import pytest


def missing(reason):
    """Skip a test that needs something this machine lacks. In CI that is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
