"""Clients by others, unedited. They need Java, nginx and npm, and so are among the slow tests."""

import json
import shutil
import subprocess
from pathlib import Path

import httpx
import pytest

from drey.audit import verify
from tests.api.contract import COMMITTED, ROOT
from tests.server import free_port
from tests.waiting import PATIENCE, until
from tests.web.visitor import chromium

pytestmark = pytest.mark.slow

TERMS = '{"game": "nuts", "seats": 3}'
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http {
  access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .;
  scgi_temp_path .;
  server { listen 127.0.0.1:%d; %s }
}
"""


def output_of(*command, **settings):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **settings).stdout


def test_javas_default_client_creates_a_table(server):
    made = output_of(
        "java", Path(__file__).with_name("Post.java"), f"{server.url}/v1/tables", TERMS
    )
    assert len(json.loads(made)["table"]["seats"]) == 3


def test_curl_creates_a_table_while_it_offers_http_2(server):
    curl = "curl", "--silent", "--noproxy", "*", "--http2", "--json", TERMS
    assert len(json.loads(output_of(*curl, f"{server.url}/v1/tables"))["table"]["seats"]) == 3


def test_the_client_that_hey_api_generates_plays_a_game_and_fetches_its_history(server, tmp_path):
    example = tmp_path / "examples" / "hey-api"
    shutil.copytree(ROOT / "examples" / "hey-api", example)
    shutil.copytree(COMMITTED.parent, tmp_path / "openapi")
    output_of("npm", "ci", "--no-audit", "--no-fund", cwd=example)
    output_of("npm", "run", "build", cwd=example)
    history = tmp_path / "history.jsonl"
    history.write_bytes(output_of("npm", "run", "--silent", "play", "--", server.url, cwd=example))
    assert verify(history).fault is None


@pytest.fixture
def under_a_prefix(server, tmp_path):
    """The address of an nginx that is set up with the manual's own lines."""
    manual = (ROOT / "docs" / "operations.md").read_text(encoding="utf-8")
    lines = manual.partition("```nginx\n")[2].partition("```")[0]
    port, config = free_port(), tmp_path / "nginx.conf"
    config.write_text(NGINX % (port, lines.replace("http://127.0.0.1:8000", server.url)))
    url = f"http://127.0.0.1:{port}/drey"

    def answers():
        try:
            return httpx.get(f"{url}/healthz", trust_env=False, timeout=PATIENCE).is_success
        except httpx.ConnectError:
            return False

    with subprocess.Popen(["nginx", "-p", tmp_path, "-c", config, "-e", "stderr"]) as nginx:
        try:
            until(answers, "nginx")
            yield url
        finally:
            nginx.kill()


def test_the_api_the_page_and_the_reference_work_behind_nginx_under_a_prefix(under_a_prefix):
    with httpx.Client(trust_env=False, timeout=PATIENCE) as client:
        made = client.post(f"{under_a_prefix}/v1/tables", json=json.loads(TERMS))
        assert client.get(made.url.join(made.headers["location"])).status_code == 200
    with chromium() as browser, browser.new_page() as page:
        page.set_default_timeout(PATIENCE * 1000)
        asked, failed = [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("response", lambda answer: answer.status >= 400 and failed.append(answer.url))
        page.goto(f"{under_a_prefix}/")
        with page.expect_response(lambda answer: "/stream" in answer.url or "after=" in answer.url):
            page.get_by_role("button", name="Play").first.click()
        page.goto(f"{under_a_prefix}/docs")
        page.get_by_text("List the games").click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        page.locator(".live-responses-table").get_by_text("truffles").first.wait_for()
    assert [url for url in asked if not url.startswith((under_a_prefix, "data:"))] == []
    assert failed == []
