import contextlib
import itertools
import resource
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from drey.domain.catalog import GAMES
from drey.store.redis import keys
from tests.api.client import Api, abandon, events_in, ok, open_streams, play, refused
from tests.server import Server
from tests.waiting import PATIENCE, until


def read_until(line, wanted):
    heard = b""
    while wanted not in heard:
        more = line.recv(65536)
        assert more, heard
        heard += more


@contextlib.contextmanager
def bare_streams(callers):
    """Sockets on which each caller's stream has begun."""
    with contextlib.ExitStack() as stack:
        lines = []
        for caller in callers:
            url = caller.api.base_url
            line = stack.enter_context(socket.create_connection((url.host, url.port), PATIENCE))
            line.sendall(f"GET {caller.path}/stream HTTP/1.1\r\nHost: x\r\n\r\n".encode())
            lines.append(line)
        for line in lines:
            read_until(line, b"table_created")
        yield lines


@pytest.mark.parametrize("game", GAMES)
def test_a_stream_cut_at_every_event_resumes_with_no_gap_or_repeat(api, other_api, game):
    players = api.people(game)
    readers = itertools.cycle([players[1], players[1].through(other_api)])
    heard = []
    with ThreadPoolExecutor() as pool:
        played = pool.submit(lambda: (play(players, 25), abandon(players)))
        while not heard or heard[-1]["type"] != "table_ended":
            with next(readers).stream(heard[-1]["version"] if heard else None) as events:
                heard.append(next(events))
        played.result()
    assert heard == players[1].events()


def test_an_unbroken_stream_brings_every_event_live_and_then_ends(api, other_api):
    players = api.people("nuts")
    with players[0].through(other_api).stream() as events:
        heard = []
        for step in range(10):
            version = play(players, 1, step)["version"]
            heard += itertools.islice(events, version - len(heard))
        abandon(players)
        assert [*heard, *events] == players[0].events()


def test_a_reader_who_has_the_last_event_is_told_to_stop(api):
    host = api.create()
    with host.stream(last=1) as events:
        version = ok(host.post("abandon"))["version"]
        assert [event["type"] for event in events] == ["table_ended"]
    assert host.get("stream", headers={"Last-Event-ID": str(version)}).status_code == 204
    assert host.get("stream", after=version).status_code == 204


def test_last_event_id_goes_before_after_and_must_be_a_version(api):
    host = api.create(name="Ada")
    with host.stream(last=1, after=0) as events:
        assert next(events)["version"] == 2
    assert refused(host.get("stream", {"Last-Event-ID": "3"})) == (404, "no_such_version")
    assert refused(host.get("stream", {"Last-Event-ID": "x"})) == (400, "invalid_parameter")


def test_a_seat_given_up_can_neither_act_nor_read_even_on_an_open_stream(api):
    host = api.create("nuts", name="Host")
    leaver = host.join("Leaver")
    version = host.view()["version"]
    until(lambda: not open_streams(api))
    with ThreadPoolExecutor() as pool, leaver.stream(last=version) as events:
        poll = pool.submit(leaver.get, after=version + 2, wait=60)
        until(lambda: open_streams(api) == 2)
        assert ok(leaver.post("leave"))["you"] is None
        heir = host.join("Heir")
        ok(host.post("start", first_seat=1))
        assert list(events) == []
        assert refused(poll.result()) == (401, "token_revoked")
    for answer in (leaver.get(), leaver.get("events"), leaver.get("stream"), leaver.post("return")):
        assert refused(answer) == (401, "token_revoked")
    assert refused(leaver.move(heir.view())) == (401, "token_revoked")


def test_a_host_who_gives_up_a_seat_hears_only_what_a_spectator_does(api):
    host = api.create("nuts", name="Host")
    with host.stream() as events:
        assert next(events)["type"] == "table_created"
        assert ok(host.post("leave"))["host"]
        players = [host.join("Heir"), host.join("Other")]
        ok(host.post("start"))
        abandon(players)
        assert list(events) == host.spectator.events(after=1) != players[0].events(after=1)


def test_an_idle_stream_outlives_the_redis_timeout(api, server):
    host = api.create()
    comments = round(6 / server.settings["keep_alive"])
    with host.listen(last=1) as response:
        lines = response.iter_lines()
        assert set(itertools.islice(lines, 2 * comments)) == {": alive", ""}
        ok(host.post("chat", text="still there?"))
        assert next(events_in(lines))["type"] == "chat_sent"


def test_dropped_streams_leave_no_redis_connection_or_subscription(api, server):
    hosts = [api.create() for _ in range(10)]
    with redis.Redis.from_url(server.redis_url) as client:
        with bare_streams(hosts[:1]):
            until(lambda: open_streams(api) and client.pubsub_channels(f"*{hosts[0].table}"))
            baseline = len(client.client_list())
        with bare_streams(hosts * 20):
            until(lambda: open_streams(api) == 200)
            until(lambda: len(client.client_list()) <= baseline)
        until(lambda: not open_streams(api))
        until(lambda: not any(client.pubsub_channels(f"*{host.table}") for host in hosts))
        until(lambda: len(client.client_list()) <= baseline)


@pytest.fixture
def own_server(server, tmp_path):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 10_000), most))
    shared = {"redis_url": server.redis_url, "key_file": server.key_file, "workers": 0}
    with Server(tmp_path, **shared) as own:
        yield own


def test_with_thousands_of_streams_open_commands_succeed_and_the_server_can_stop(own_server):
    with Api(own_server.url) as api, ThreadPoolExecutor() as pool:
        hosts = [api.create() for _ in range(20)]
        with bare_streams(hosts * 100) as lines:
            assert play(api.people(), 10)["ply"] == 10
            for host in hosts:
                ok(host.post("chat", text="to all"))
            for line in lines:
                read_until(line, b"to all")
            poll = pool.submit(hosts[0].view, after=2, wait=60)
            until(lambda: open_streams(api) == len(lines) + 1)
            assert own_server.stop() == 0
            # Each is finished properly, and not cut off when the server's patience ends.
            assert poll.result()["version"] == 2
            for line in lines:
                read_until(line, b"0\r\n\r\n")


@pytest.mark.parametrize("regrown", [1, 2, 3])
def test_a_stream_ends_rather_than_join_two_histories(api, server, regrown):
    host = api.create(name="Me")
    key = keys.stream(host.table)
    with redis.Redis.from_url(server.redis_url) as raw:
        earlier = raw.dump(key)
        for _ in range(regrown):
            ok(host.post("chat", text="new"))
        other_history = raw.dump(key)
        raw.restore(key, 0, earlier, replace=True)
        for _ in range(2):
            ok(host.post("chat", text="lost"))
        with host.stream(2) as events:
            assert [next(events)["data"]["text"] for _ in range(2)] == ["lost", "lost"]
            raw.restore(key, 0, other_history, replace=True)
            raw.publish(keys.table_channel(host.table), "")
            assert list(events) == []


def test_a_history_counts_as_an_open_stream(api, server, tmp_path):
    players = api.people()
    abandon(players)
    shared = {"redis_url": server.redis_url, "key_file": server.key_file, "workers": 0}
    with Server(tmp_path, **shared, rate_limit=10**6, stream_limit=1) as own, Api(own.url) as few:
        reader = players[0].through(few)
        with bare_streams([api.create().through(few)]):
            assert refused(reader.get("history")) == (429, "too_many_streams")
        until(lambda: reader.get("history").content == players[0].get("history").content)
