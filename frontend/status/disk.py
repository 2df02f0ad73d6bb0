import shutil
import tempfile

from django.conf import settings

LEAST_FREE_BYTES = 16 * 2**20


def free_bytes() -> int:
    return shutil.disk_usage(settings.ENREF_HOME).free


def is_full() -> bool:
    return free_bytes() < LEAST_FREE_BYTES


def has_room() -> bool:
    """Free space does not show a quota or a read-only mount, so it also writes."""
    try:
        with tempfile.TemporaryFile(dir=settings.ENREF_HOME) as probe:
            probe.write(b"room")
    except OSError:
        return False
    return not is_full()
