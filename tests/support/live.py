"""Real parts for tests: the web process, the Celery worker and a browser, on the test database."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from threading import Barrier
from urllib.parse import quote

import pytest
from django.conf import settings
from django.db import connection
from django.utils.module_loading import autodiscover_modules
from playwright.sync_api import expect

from benchmarks.harness.browser import NoBrowser, chromium
from benchmarks.harness.server import running_server
from studies.jobs import runner as job_runner
from studies.models import Job
from tests.support.cast import client_for
from tests.support.needs import missing

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
#: A rule whose findings are never serious is not run.
SERIOUS_FINDINGS = """async () => {
  const isSerious = ({ impact }) => ["serious", "critical"].includes(impact);
  const rules = axe._audit.rules.filter((rule) =>
    rule.enabled && !rule.tags.some((tag) => axe._audit.tagExclude.includes(tag)));
  const runOnly = rules.filter(isSerious).map(({ id }) => id);
  const { violations } = await axe.run({ runOnly, resultTypes: ["violations"], selectors: false });
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`));
}"""
PATIENCE_SECONDS = 45
#: Or each browser starts a process that imitates one.
NO_GPU = ["--disable-gpu", "--disable-software-rasterizer"]

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


def server_environment():
    """What points a child process at this run's database and data folder."""
    db = connection.settings_dict
    if connection.vendor == "sqlite":
        url = f"sqlite:///{db['NAME']}"
    else:
        user = f"{quote(db['USER'])}:{quote(db['PASSWORD'])}"
        url = f"postgresql://{user}@{db['HOST']}:{db['PORT'] or 5432}/{db['NAME']}"
    return {
        "DATABASE_URL": url,
        "ENREF_HOME": str(settings.ENREF_HOME),
        "DJANGO_SETTINGS_MODULE": "server.settings",
    }


@pytest.fixture(scope="session")
def _web_process(django_db_setup):
    with running_server("--only", "web", environment=server_environment()) as server:
        yield server


@pytest.fixture
def site(_web_process, transactional_db):
    """The real web process. A traceback in its log fails the test."""
    seen = len(_web_process.log)
    yield _web_process
    assert "Traceback" not in _web_process.log[seen:], _web_process.log[seen:]


@pytest.fixture
def celery_worker(transactional_db):
    """The real Celery worker and the scheduler."""
    environment = server_environment()
    with (
        running_server("--only", "worker", environment=environment) as worker,
        running_server("--only", "scheduler", environment=environment),
    ):
        yield worker


@pytest.fixture(scope="module")
def browser():
    # One for each module: while Playwright runs, no other test could start an event loop.
    with ExitStack() as stack:
        try:
            # The shell draws no windows, and so opens a page in under half the time.
            yield stack.enter_context(chromium("chromium-headless-shell", flags=NO_GPU))
        except NoBrowser as error:
            missing(str(error))


@pytest.fixture
def visit(site, browser):
    """`visit(person, path)` opens a page in a browser of their own. None is a stranger.

    A script error or a breach of the content security policy fails the test.
    """
    contexts, faults = [], []

    def open_page(person, path="/", **options):
        context = browser.new_context(base_url=site.url, **options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        context.on("weberror", lambda event: faults.append(event.error))
        context.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        if person:
            name = settings.SESSION_COOKIE_NAME
            value = client_for(person).cookies[name].value
            context.add_cookies([{"name": name, "value": value, "url": site.url}])
        page = context.new_page()
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press_button(page, name):
    """Send a form by the keyboard, since two quick clicks on one spot count as a double click."""
    with page.expect_navigation():
        button(page, name).press("Enter")


def serious_accessibility_findings(page):
    if not AXE.exists():
        missing("axe-core is not installed. Run npm install.")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    return page.evaluate(SERIOUS_FINDINGS)


def eventually(probe, seconds=PATIENCE_SECONDS):
    """The first true value that `probe` returns."""
    deadline = time.monotonic() + seconds
    while not (value := probe()):
        assert time.monotonic() < deadline, "It never came true."
        time.sleep(0.1)
    return value


def run_queued_jobs():
    """Run the waiting jobs in this thread, as the worker would."""
    autodiscover_modules("tasks")
    while job := Job.objects.filter(state=Job.State.QUEUED).order_by("pk").first():
        job_runner.run(job.pk)


def at_once(action, items):
    """`action(item)` for every item in the same instant, each on a connection of its own.

    Needs the `transactional_db` fixture.
    """
    items = list(items)
    start = Barrier(len(items))

    def act(item):
        try:
            connection.ensure_connection()
            start.wait()
            return action(item)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(act, items))
