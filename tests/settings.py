"""The product's settings, on a data folder and a database that belong to this test run."""

import atexit
import os
import shutil
import tempfile
from urllib.parse import urlsplit

os.environ["ENREF_HOME"] = tempfile.mkdtemp(prefix="enref-tests-")
os.environ.pop("ENREF_PUBLIC_URL", None)
# No test, and no server that one starts, may ask the real Prolific for its keys.
os.environ["ENREF_PROLIFIC_KEYS_URL"] = ""
# Nor may it reach the developer's own language model.
for name in ("ENREF_LLM_URL", "ENREF_LLM_KEY", "ENREF_LLM_TIMEOUT"):
    os.environ.pop(name, None)
# The tests run a process to each core, and start hundreds more that should not compile anew.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
atexit.register(shutil.rmtree, os.environ["ENREF_HOME"], ignore_errors=True)
# Playwright keeps an event loop in the thread where tests also use the database.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
# On one queue, the Celery workers of two tests would take each other's jobs.
if os.environ.get("REDIS_URL") and (process := os.environ.get("PYTEST_XDIST_WORKER")):
    redis = urlsplit(os.environ["REDIS_URL"])
    number = int(redis.path.strip("/") or 0) + int(process.removeprefix("gw"))
    os.environ["REDIS_URL"] = redis._replace(path=f"/{number}").geturl()

from server.settings import *  # noqa: E402, F403
from server.settings import DATABASES, ENREF_HOME  # noqa: E402

# A file, not memory, so that threads and a real server can share it.
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": str(ENREF_HOME / "test.sqlite3")}
else:
    DATABASES["default"]["TEST"] = {"NAME": f"test_enref_{os.getpid()}"}

PASSWORD_HASHERS = [
    "django.contrib.auth.hashers.MD5PasswordHasher",
    "django.contrib.auth.hashers.PBKDF2PasswordHasher",
]

# Or each test client would begin by listing every static file.
WHITENOISE_AUTOREFRESH = True
