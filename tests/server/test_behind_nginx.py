"""The shipped nginx site in front of the real server, with the public URL as the only setting."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from django.contrib.auth.hashers import make_password
from playwright.sync_api import expect

from benchmarks.harness.server import free_port, running_server
from studies.models import Role
from tests.support.cast import PASSWORD
from tests.support.chatting import pair_in_browsers, send_in_browser, shown_messages
from tests.support.live import PATIENCE_SECONDS, eventually, server_environment
from tests.support.needs import missing

SITE = Path(__file__).parents[2] / "deploy" / "nginx.conf"
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@pytest.fixture
def public_url(transactional_db, tmp_path):
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx") or missing("No nginx found.")
    certify = "req -x509 -nodes -subj /CN=localhost -out fullchain.pem -keyout privkey.pem"
    subprocess.run(["openssl", *certify.split()], cwd=tmp_path, check=True, capture_output=True)
    port = free_port()
    url = f"https://localhost:{port}"
    environment = server_environment() | {"ENREF_PUBLIC_URL": url}
    with running_server("--only", "web", environment=environment) as server:
        site = (
            SITE.read_text().replace("443", f"127.0.0.1:{port}").replace("8000", str(server.port))
        )
        paths = "".join(f"{name}_temp_path {tmp_path / name};" for name in TEMPORARY)
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/nginx.pid; events {{}}\n"
            f"http {{ {paths}\n{site.replace('/etc/ssl/enref', str(tmp_path))} }}"
        )
        with subprocess.Popen([nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as proxy:
            try:
                eventually((tmp_path / "nginx.pid").exists)
                yield url
            finally:
                proxy.terminate()


def sign_in(browser, url, member):
    member.user.password = make_password(PASSWORD, hasher="pbkdf2_sha256")
    member.user.save()
    page = browser.new_context(base_url=url, ignore_https_errors=True).new_page()
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    page.goto("/s/trip/")
    page.get_by_label("Username").fill(member.name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("heading", name="Trip study")).to_be_visible()
    return page


def test_forms_cookies_links_and_sockets_work_over_tls(public_url, browser, cast):
    cast.scenario()
    researcher = sign_in(browser, public_url, cast.researcher)
    researcher.get_by_role("link", name="People", exact=True).click()
    researcher.get_by_role("button", name="Make a link").click()
    assert researcher.get_by_label("Invitation link").input_value().startswith(public_url)
    assert all(cookie["secure"] for cookie in researcher.context.cookies())

    one, other = (sign_in(browser, public_url, m) for m in (cast.worker, cast.person(Role.WORKER)))
    frames = []
    other.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))
    pair_in_browsers(one, other)
    send_in_browser(one, "over the proxy")
    expect(shown_messages(other)).to_have_text(["over the proxy"])
    assert any("over the proxy" in frame for frame in frames)
    for page in (researcher, one, other):
        page.context.close()

    with httpx.Client(base_url=public_url, verify=False, trust_env=False) as client:
        assert "Strict-Transport-Security" in client.get("/sign-in/").headers
        from_elsewhere = {
            "Origin": "https://other.example",
            "X-CSRFToken": client.cookies["enref_csrf"],
        }
        assert client.post("/sign-in/", headers=from_elsewhere).status_code == 403


def test_djangos_deployment_checks_are_clean(tmp_path):
    check = [sys.executable, "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    environment = {"ENREF_HOME": str(tmp_path), "DJANGO_SETTINGS_MODULE": "server.settings"}
    environment = os.environ | environment | {"ENREF_PUBLIC_URL": "https://enref.example"}
    del environment["DJANGO_ALLOW_ASYNC_UNSAFE"]
    result = subprocess.run(check, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
