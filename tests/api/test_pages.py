from pathlib import Path

import pytest

from drey.api.pages import LINKED, WEB
from tests.api.client import Api, refused
from tests.api.contract import OPERATIONS
from tests.server import Server
from tests.waiting import PATIENCE
from tests.web.visitor import chromium

pytestmark = pytest.mark.xdist_group("api pages")

MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
LONGEST = max(WEB.rglob("*.js"), key=lambda path: path.stat().st_size)
FROM_ANOTHER_ORIGIN = """async (drey) => {
  const made = await fetch(`${drey}/v1/tables`, {
    method: "POST",
    headers: { "Content-Type": "application/json", "Idempotency-Key": crypto.randomUUID() },
    body: JSON.stringify({ game: "nuts", seats: 2, name: "Ada" }),
  });
  const table = drey + made.headers.get("Location");
  const Authorization = `Bearer ${(await made.json()).token}`;
  const etag = (await fetch(table, { headers: { Authorization } })).headers.get("ETag");
  const again = await fetch(table, { headers: { Authorization, "If-None-Match": etag } });
  const stream = await fetch(`${table}/stream`, { headers: { Authorization, "Last-Event-ID": 1 } });
  await fetch(`${table}/abandon`, { method: "POST", headers: { Authorization } });
  const problem = await fetch(`${table}/start`, { method: "POST" });
  const source = new EventSource(`${table}/stream`);
  const heard = [];
  source.onmessage = (message) => heard.push(JSON.parse(message.data).version);
  await new Promise((done) => (source.onerror = () => source.readyState === 2 && done()));
  const ids = (await stream.text()).match(/^id: .*/gm);
  return [again.status, ids, (await problem.json()).code, heard];
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    with browser.new_page() as page:
        page.set_default_timeout(PATIENCE * 1000)
        yield page


def test_every_file_of_the_page_is_served_with_its_type_and_revalidated(api):
    files = [path for path in WEB.rglob("*") if path.suffix in MEDIA_TYPES]
    assert files
    for path in files:
        name = path.relative_to(WEB).as_posix()
        answer = api.get(url := f"/web/{name}")
        assert answer.text == LINKED.get(name, Path.read_text)(path)
        assert answer.headers["content-type"].split(";")[0] == MEDIA_TYPES[path.suffix]
        assert answer.headers["cache-control"] == "no-cache"
        assert api.get(url, headers={"If-None-Match": answer.headers["etag"]}).status_code == 304


@pytest.mark.parametrize("path", ["/", "/docs"])
def test_a_page_may_load_only_from_this_server_and_nothing_inline(api, path):
    headers = api.get(path).headers
    assert headers["content-type"] == "text/html; charset=utf-8"
    assert "default-src 'self';" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["x-content-type-options"] == "nosniff"


@pytest.mark.parametrize(
    "path",
    [
        *("/web/%2e%2e/static/start.js", "/web/x%00.js", "/web/none.js", "/web/index.html/x"),
        *(f"/web/{'x' * 300}.js", "/web", "/docs/docs.html"),
    ],
    ids=lambda path: path[:30],
)
def test_no_other_file_is_served(api, path):
    assert refused(api.get(path)) == (404, "not_found")


def test_head_is_get_without_the_body(api):
    host = api.create()
    for path in ("/healthz", host.path, f"{host.path}/stream", "/healthz"):
        answer = api.head(path)
        assert (answer.status_code, answer.content) == (200, b"")


@pytest.mark.slow
def test_the_reference_shows_every_operation_with_no_other_host(server, page):
    asked, errors = [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("console", lambda line: line.type == "error" and errors.append(line.text))
    page.goto(f"{server.url}/docs")
    page.locator(".opblock").first.wait_for()
    assert page.locator(".opblock").count() == len(OPERATIONS)
    page.get_by_text("List the games").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    page.locator(".live-responses-table").get_by_text("truffles").first.wait_for()
    assert [url for url in asked if not url.startswith((server.url, "data:"))] == []
    assert errors == []


def test_the_front_page_needs_one_script_and_few_other_files(server, page):
    asked = []
    page.on("request", lambda request: asked.append(request.url.removeprefix(server.url)))
    page.goto(server.url)
    page.get_by_role("button", name="Play Hide Your Nuts").wait_for()
    assert [path for path in asked if path.endswith(".js")] == ["/web/main.js"]
    assert len([path for path in asked if path.startswith("/web/")]) <= 10


def test_a_page_on_another_origin_can_play_and_an_event_source_stops(api, other_api, page):
    page.goto(f"{other_api.base_url}/healthz")
    seen = page.evaluate(FROM_ANOTHER_ORIGIN, str(api.base_url))
    assert seen == [304, ["id: 2", "id: 3"], "token_required", [1, 2, 3]]


def test_origins_can_be_narrowed(server, tmp_path):
    club, granted = {"Origin": "https://club.example"}, "access-control-allow-origin"
    shared = {"redis_url": server.redis_url, "key_file": server.key_file, "workers": 0}
    with Server(tmp_path, **shared, cors_origins=club["Origin"]) as own, Api(own.url) as api:
        table = api.create().path
        answer = api.get(table, headers=club)
        assert answer.headers[granted] == club["Origin"]
        assert set(answer.headers["vary"].split(", ")) == {"Origin", "Authorization"}
        assert granted not in api.get(table, headers={"Origin": "https://other.example"}).headers
        assert "Origin" in api.get("/v1/games").headers["vary"]


@pytest.mark.parametrize(
    "path", ["/openapi.json", "/web/main.js", f"/web/{LONGEST.relative_to(WEB).as_posix()}"]
)
def test_files_are_compressed_for_whoever_asks(api, path):
    packed, plain = api.get(path), api.get(path, headers={"Accept-Encoding": "identity"})
    assert packed.headers["content-encoding"] == "gzip"
    assert "content-encoding" not in plain.headers
    assert packed.content == plain.content


def test_a_view_is_never_compressed(api):
    assert "content-encoding" not in api.people()[0].get(text=True).headers
