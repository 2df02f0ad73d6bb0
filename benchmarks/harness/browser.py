"""Starts Chromium, for benchmarks and tests."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]


class NoBrowser(Exception):
    def __init__(self) -> None:
        super().__init__(
            "No Chromium or Chrome was found. Install one on the PATH, "
            "or run .venv/bin/playwright install chromium."
        )


@contextmanager
def chromium(*preferred: str, flags: Sequence[str] = ()) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        found = filter(None, map(shutil.which, (*preferred, *_NAMES)))
        path = next(found, playwright.chromium.executable_path)
        if not Path(path).exists():
            raise NoBrowser
        browser = playwright.chromium.launch(executable_path=path, args=[*_QUIET, *flags])
        try:
            yield browser
        finally:
            browser.close()
