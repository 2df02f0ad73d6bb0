import re
import socket
import subprocess

import httpx
import psutil
import pytest

from benchmarks.harness.server import ENREF, running_server
from studies.jobs import pulses
from studies.models import Pulse
from tests.support.commands import embedded_in, run_enref
from tests.support.live import eventually, server_environment


@pytest.fixture
def embedded(tmp_path):
    return embedded_in(tmp_path)


def children_of(server):
    eventually(lambda: len(psutil.Process(server.process.pid).children()) == 2)
    return psutil.Process(server.process.pid).children()


def all_ended(processes):
    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(ended, processes))


def test_first_start_prints_the_owner_link_revives_a_child_and_stops_on_sigterm(embedded):
    with running_server(environment=embedded) as server:
        link = re.search(r"http://\S+/setup/\S+", server.log).group()
        assert "Create the owner" in httpx.get(link, trust_env=False).text

        next(child for child in children_of(server) if "web" in child.cmdline()).kill()
        server.wait_until_ready()

        children = children_of(server)
        server.process.terminate()
        assert server.process.wait(30) == 0
        assert all_ended(children)
        assert "Traceback" not in server.log


def test_children_end_when_the_supervisor_is_killed(migrated_home):
    with running_server(environment=embedded_in(migrated_home)) as server:
        children = children_of(server)
        server.process.kill()
        assert eventually(lambda: all_ended(children))


def test_a_process_that_has_stopped_does_not_show_as_running(transactional_db):
    def workers():
        return [pulse.place.split()[-1] for pulse in pulses.alive(Pulse.Process.WORKER)]

    with running_server(environment=server_environment()) as server:
        [first] = eventually(workers)
        server.child("worker").kill()
        eventually(lambda: set(workers()) - {first})
        assert workers() == [str(server.child("worker").pid)]
    assert not Pulse.objects.exists()


def test_a_reset_link_leads_to_where_the_site_is_served(transactional_db, cast):
    with running_server("--only", "web", environment=server_environment()) as server:
        link = run_enref(server_environment(), "reset-password", cast.worker.name).stdout.strip()
        assert link.startswith(f"{server.url}/")
        assert httpx.get(link, trust_env=False).status_code == 200


@pytest.mark.parametrize(
    ("options", "environment", "cause"),
    [
        (["--port", "{busy}"], {}, "is in use"),
        (["--demo", "--host", "0.0.0.0"], {}, "only on loopback"),
        (["--demo"], {"ENREF_PUBLIC_URL": "https://enref.example"}, "only on loopback"),
        ([], {"ENREF_PUBLIC_URL": "enref.example"}, "a scheme and a host"),
        ([], {"DATABASE_URL": "mysql://127.0.0.1/enref"}, "DATABASE_URL must start"),
        ([], {"REDIS_URL": "localhost"}, "REDIS_URL must start"),
        ([], {"DATABASE_URL": "postgresql://a:hidden@127.0.0.1:{shut}/b"}, "cannot be used"),
        ([], {"DATABASE_URL": "postgresql://a:hidden@127.0.0.1:{busy}/b"}, "timeout expired"),
    ],
)
def test_wrong_setting_gives_one_message(embedded, monkeypatch, options, environment, cause):
    with socket.create_server(("127.0.0.1", 0)) as busy, socket.socket() as shut:
        shut.bind(("127.0.0.1", 0))
        ports = {"busy": busy.getsockname()[1], "shut": shut.getsockname()[1]}
        monkeypatch.delenv("DJANGO_SETTINGS_MODULE")
        for name, value in (embedded | environment).items():
            monkeypatch.setenv(name, value.format(**ports))
        command = [*ENREF, "serve", "--port", "0", *(option.format(**ports) for option in options)]
        result = subprocess.run(command, capture_output=True, text=True, timeout=60)

    assert result.returncode == 1
    assert cause in result.stderr
    assert len(result.stderr.splitlines()) == 1
    assert "hidden" not in result.stderr
