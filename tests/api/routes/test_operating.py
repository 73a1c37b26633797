import json
import subprocess

import pytest
import redis

from drey.cli.local_redis.server import LocalRedis
from drey.store.redis import keys
from tests.api.client import Api, metric, new_key, ok, refused
from tests.server import Server
from tests.waiting import until


def logged(server, request_id):
    lines = [line for line in server.output.splitlines() if request_id in line]
    return [json.loads(line) for line in lines]


def test_metrics_count_the_requests_of_every_process(api, other_api):
    def counted():
        return metric(api, "drey_http_requests_total", route="get_problem_type", status="404")

    before = counted()
    for client in (api, other_api, other_api):
        assert refused(client.get("/problems/none")) == (404, "not_found")
    until(lambda: counted() == before + 3)
    assert metric(api, "drey_http_request_seconds_count", route="get_problem_type") >= 3


def test_a_request_is_logged_by_its_id_and_with_no_secret(api, server):
    host, key = api.create(), new_key()
    answer = host.post("chat", key, text="between us\n")
    (line,) = logged(server, answer.headers["x-request-id"])
    assert (line["operation"], line["status"], line["code"]) == ("send_chat", 400, "invalid_text")
    for secret in (host.token, host.table, *key.values(), "between us"):
        assert secret not in server.output


@pytest.mark.parametrize(("sent", "kept"), [("trace-12345678", True), ('"}{ not plain', False)])
def test_a_plain_request_id_of_the_caller_is_kept(api, sent, kept):
    answer = api.get("/healthz", headers={"X-Request-Id": sent})
    assert (answer.headers["x-request-id"] == sent) is kept


def test_a_damaged_table_is_reported_as_that_and_harms_no_other(api, other_api, server):
    damaged, sound = api.people()[0], api.people()[0]
    with redis.Redis.from_url(server.redis_url) as client:
        stream = keys.stream(damaged.table)
        client.xdel(stream, client.xrange(stream)[2][0])
        assert refused(damaged.through(other_api).get()) == (500, "table_damaged")
        client.delete(stream)
    ok(sound.through(other_api).move())


@pytest.fixture
def flaky_redis(redis_server, tmp_path):
    """A Redis, and a function that starts it and gives its process."""
    local, started = LocalRedis(redis_server, tmp_path / "redis"), []

    def start():
        started.append(subprocess.Popen(local.command()))
        until(local.is_ready, "Redis")
        return started[-1]

    yield local, start
    for process in started:
        process.kill()
        process.wait()


def test_while_redis_is_away_or_full_calls_get_503_and_all_recovers(flaky_redis, tmp_path):
    local, start = flaky_redis
    process = start()
    with Server(tmp_path, redis_url=local.url, workers=0) as server, Api(server.url) as api:
        first, _ = api.people()
        view = first.view()
        with first.stream(last=view["version"]) as events:
            process.kill()
            process.wait()
            for answer in (first.move(view), first.get(), first.get("stream"), api.get("/readyz")):
                assert refused(answer) == (503, "store_unavailable")
                assert str(local.socket) not in answer.text
                assert logged(server, answer.headers["x-request-id"])
            ok(api.get("/healthz"))
            start()
            until(lambda: api.get("/readyz").is_success)
            with redis.Redis.from_url(local.url) as client:
                client.config_set("maxmemory", 1)
                assert refused(first.move(view)) == (503, "store_unavailable")
                assert first.view() == view
                client.config_set("maxmemory", 0)
            ok(first.move(view))
            # The stream has either lived through it, or ended so that its client resumes.
            assert next(events, {"type": "move_made"})["type"] == "move_made"
