from functools import lru_cache

from django.contrib.staticfiles.storage import StaticFilesStorage


class StaticFiles(StaticFilesStorage):
    """Works out each file's address once, since every page asks for a dozen."""

    def __init__(self) -> None:
        super().__init__()
        self.url = lru_cache(super().url)  # type: ignore[method-assign]
