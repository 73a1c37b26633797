"""What clients and the proxies before them do by themselves."""

import json
import os
import signal

import pytest
import redis

from drey.store.redis import keys
from tests.api.client import Api, ok, refused
from tests.server import Server
from tests.waiting import PATIENCE, until
from tests.web.visitor import chromium

LISTENING = """(path) => {
  window.heard = [];
  window.drops = 0;
  const source = new EventSource(path);
  source.onmessage = (message) => heard.push(JSON.parse(message.data).version);
  source.onerror = () => (drops += 1);
}"""


@pytest.mark.parametrize("separator", ["\u2028", "\u2029"])
def test_no_reader_of_lines_splits_an_event_of_a_stream(api, separator):
    host = api.create(name=f"Ann{separator}")
    ok(host.post("chat", text=f"one{separator}two"))
    ok(host.post("abandon"))
    lines = host.get("stream", text=True).text.splitlines()
    events = [json.loads(line[5:]) for line in lines if line.startswith("data:")]
    assert events == host.events(text=True)
    assert events[2]["data"]["text"] == f"one{separator}two"


@pytest.mark.parametrize("login", ["Basic YW5uOnNlY3JldA==", "basic eDp5", 'Digest username="a"'])
def test_a_login_that_was_meant_for_a_proxy_leaves_a_spectator(api, login):
    spectator, headers = api.create(name="Ann").spectator, {"Authorization": login}
    assert ok(spectator.get(headers=headers)) == spectator.view()
    assert refused(spectator.post("start", headers)) == (401, "token_required")


def test_a_short_idempotency_key_will_do_where_it_guards_no_token(api):
    players = api.people()
    ok(players[0].post("resign"))
    asked = players[0].spectator.post("review", {"Idempotency-Key": "a"}, seat=0)
    assert asked.status_code in (200, 202)


def test_a_location_is_under_the_prefix_that_a_proxy_names(api):
    for prefix, expected in (("/drey/", "/drey/v1/"), ("//elsewhere", "/v1/")):
        terms, headers = {"game": "nuts", "seats": 2}, {"X-Forwarded-Prefix": prefix}
        assert (
            api.post("/v1/tables", json=terms, headers=headers)
            .headers["location"]
            .startswith(expected)
        )


def test_a_client_that_asks_can_tell_that_its_last_event_was_lost(api, server):
    host = api.create(name="Ann")
    with redis.Redis.from_url(server.redis_url) as raw:
        earlier = raw.dump(keys.stream(host.table))
        lost = ok(host.post("chat", text="lost"))
        raw.restore(keys.stream(host.table), 0, earlier, replace=True)
    kept = ok(host.post("chat", text="kept"))
    assert kept["version"] == lost["version"]
    for route in ("", "events", "stream"):
        resumed = host.get(route, after=lost["version"], head=lost["head"])
        assert refused(resumed) == (409, "history_changed")
    assert host.events(after=kept["version"], head=kept["head"]) == []


def test_a_browsers_event_source_goes_on_by_itself_after_redis_was_away(tmp_path):
    with (
        Server(tmp_path, workers=0, redis_timeout=1) as own,
        Api(own.url) as api,
        chromium() as browser,
        browser.new_page() as page,
    ):
        page.set_default_timeout(PATIENCE * 1000)
        host = api.create(name="Ann")
        page.goto(f"{own.url}/healthz")
        with redis.Redis.from_url(own.redis_url) as raw:
            server_id = raw.info()["process_id"]
        os.kill(server_id, signal.SIGSTOP)
        try:
            page.evaluate(LISTENING, f"{host.path}/stream")
            page.wait_for_function("drops > 0")
        finally:
            os.kill(server_id, signal.SIGKILL)
        until(lambda: host.post("chat", {"Idempotency-Key": "once"}, text="back").is_success)
        page.wait_for_function("heard.length == 3")
        assert page.evaluate("heard") == [1, 2, 3]
