import json
import os
import signal
import socket
import stat
import subprocess
from pathlib import Path

import pytest
import redis

from drey.cli.local_redis.server import NoLocalRedis, find_redis_server
from drey.domain.build import IS_COMPILED
from drey.store.redis import keys
from tests.api.client import Api, ok
from tests.api.players import Player
from tests.processes import is_alive
from tests.server import DREY, Server, free_port
from tests.waiting import PATIENCE, until


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_it_says_where_to_go_and_stops_all_that_it_started(how, tmp_path):
    with Server(tmp_path, workers=2, api_processes=2) as server, Api(server.url) as api:
        assert f"Play at {server.url}/" in server.output
        assert ("are compiled" if IS_COMPILED else "are not compiled") in server.output
        children = server.children()
        assert len(children) == 13  # Two Redis, an archiver, a dispatcher, 7 RQ workers, two APIs
        with api.create(name="Me").stream():
            assert server.stop(how) == 0
    assert not any(map(is_alive, children))
    assert "Traceback" not in server.output


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_after_a_stop_in_mid_game_the_view_is_the_same_and_the_bots_go_on(how, tmp_path):
    with Server(tmp_path, workers=0) as server, Api(server.url) as api:
        me = api.create(seats=3, name="Me")
        before = ok(me.move(ok(me.post("start", first_seat=0))))
        assert before["to_move"] == 1
        children = server.children()
        server.stop(how)
        until(lambda: not any(map(is_alive, children)), "the children to follow")
        server.start()
        assert me.view() == before
        server.stop(how)
        server.settings |= {"workers": 1}
        server.start()
        assert me.play_out()["status"] == "finished"


def test_a_child_that_dies_is_restarted(tmp_path):
    with Server(tmp_path) as server, Api(server.url) as api:
        me = api.create(name="Me")
        first = server.children()
        for pid in first:
            os.kill(pid, signal.SIGKILL)
        until(lambda: len(set(server.children()) - set(first)) == len(first), "new children")
        with Api(server.url) as api:
            until(lambda: api.get("/readyz").status_code == 200, "readiness")
            me = me.through(api)
            ok(me.post("start"))
            assert me.play_out()["status"] == "finished"
    assert "The Redis died with exit code -9; restarting it." in server.output


def test_its_own_redis_is_private_and_syncs_before_it_answers(tmp_path):
    with Server(tmp_path, workers=0) as server, redis.Redis.from_url(server.redis_url) as client:
        settings = client.config_get("*")
        assert (settings["port"], settings["maxmemory-policy"]) == ("0", "noeviction")
        assert (settings["appendonly"], settings["appendfsync"]) == ("yes", "always")
        for path in (Path(settings["unixsocket"]), Path(settings["dir"]), server.key_file):
            assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0
    assert "Warning" not in server.output


def test_a_data_folder_may_be_deep_and_oddly_named(tmp_path):
    with Server(tmp_path, workers=0, data_dir=tmp_path / ("deep ü#?%" * 15)) as server:
        assert ok(Api(server.url).get("/readyz"))
    with Server(tmp_path, workers=0, data_dir=tmp_path.parent / "a ü#?%41") as server:
        assert ok(Api(server.url).get("/readyz"))


@pytest.mark.parametrize("flag", ["--key-file", "--data-dir"])
def test_with_a_redis_url_it_uses_that_one_and_a_worker_can_be_added(tmp_path, redis_url, flag):
    with Server(tmp_path, redis_url=redis_url, workers=0) as server, Api(server.url) as api:
        assert len(server.children()) == 1
        host = api.create()
        ok(host.post("start"))
        place = server.key_file if flag == "--key-file" else server.key_file.parent
        command = [*DREY, "worker", "--redis-url", redis_url, flag, place]
        with subprocess.Popen([*command, "--bot-delay", "0"]) as worker:
            try:
                assert host.wait_for(lambda view: view["ending"])["status"] == "finished"
            finally:
                worker.terminate()
        assert worker.returncode == 0


def test_logs_are_json_with_request_ids_and_hold_no_token_and_no_invitation(tmp_path):
    with Server(tmp_path, access_log=True, log_level="debug") as server, Api(server.url) as api:
        me = api.create(name="Me")
        request_id = me.post("start").headers["x-request-id"]
        me.play_out()
    lines = [json.loads(line) for line in server.output.splitlines() if line.startswith("{")]
    assert request_id in {line.get("request_id") for line in lines}
    assert me.token not in server.output
    assert me.table not in server.output


def test_a_server_that_is_starting_leaves_calls_to_one_that_can_answer(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(PATIENCE)
        url = f"redis://127.0.0.1:{silent.getsockname()[1]}"
        server = Server(tmp_path, redis_url=url, redis_timeout=PATIENCE)
        server.launch()
        try:
            with silent.accept()[0], pytest.raises(ConnectionRefusedError):
                socket.create_connection(("127.0.0.1", server.settings["port"])).close()
        finally:
            server.kill()


def test_a_port_in_use_is_one_clear_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is in use" in Server(tmp_path, port=port).refusal()


def test_an_unreachable_redis_is_one_clear_line_without_its_password(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        line = Server(tmp_path, redis_url=f"redis://:hunter2@{address}").refusal()
    assert address in line
    assert "hunter2" not in line


def test_a_data_folder_that_another_server_holds_is_one_clear_line(tmp_path):
    with Server(tmp_path / "one", workers=0) as first:
        second = Server(tmp_path / "two", data_dir=first.settings["data_dir"], port=free_port())
        assert "another server holds the data folder" in second.refusal()
        assert ok(Api(first.url).get("/readyz"))


def test_a_wrong_or_broken_key_is_one_clear_line(tmp_path, redis_url):
    with Server(tmp_path / "one", redis_url=redis_url, workers=0):
        other = Server(tmp_path / "two", redis_url=redis_url, key_file=tmp_path / "other.key")
        other.key_file.write_text("ab" * 32)
        assert "not the server key" in other.refusal()
    other.key_file.write_text("hello")
    assert "is not a server key" in other.refusal()


@pytest.mark.parametrize(
    ("name", "value"),
    [("port", "http"), ("workers", -1), ("bot_delay", "nan"), ("rate_limit", 1.5)],
)
def test_a_bad_setting_is_named(name, value, tmp_path):
    server = Server(tmp_path, **{name: value})
    assert f"--{name.replace('_', '-')}" in server.refusal()


def test_a_redis_that_is_too_old_is_passed_over_and_a_failed_fetch_says_what_to_do(
    tmp_path, monkeypatch
):
    old = tmp_path / "redis-server"
    old.write_text("#!/bin/sh\necho Redis server v=6.2.1\n")
    old.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv(
        "XDG_CACHE_HOME", str(old)
    )  # A file, so that nothing can be fetched into it.
    with pytest.raises(NoLocalRedis, match=r"Install Redis or Valkey 7 or later.*--redis-url"):
        find_redis_server()


def test_it_archives_by_itself_and_one_export_moves_it_all_to_another_machine(tmp_path):
    def drey(*arguments, on):
        words = [*DREY, *arguments, "--data-dir", on.settings["data_dir"]]
        done = subprocess.run(words, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    def seen_at(server):
        with Api(server.url) as api, redis.Redis.from_url(server.redis_url) as client:
            until(lambda: not client.keys("*:table:*"), "the archiver")
            player = ann.through(api)
            lists = [ok(player.get(path))["items"] for path in ("/me/tables", "/tables")]
            return player.at(table).get("history").content, lists, ok(player.get("/me"))

    with Server(tmp_path / "old", workers=0, archive_after=0) as old, Api(old.url) as api:
        ann = Player.new(api)
        table = ann.create(rated=True, listed=True, start="now").table
        ok(ann.at(table).post("resign"))
        before = seen_at(old)
        assert [[item["id"] for item in items] for items in before[1]] == [[table]] * 2
        drey("export", tmp_path / "backup", on=old)
    (tmp_path / "old/data/archive").rename(tmp_path / "lost")
    with Server(tmp_path / "new", workers=0, archive_after=0, key_file=old.key_file) as new:
        drey("import", tmp_path / "backup", on=new)
        assert seen_at(new) == before
        assert len([*(tmp_path / "new/data/archive").glob("*/*.jsonl.gz")]) == 1

        # Neither the archive nor one player's damaged stream keeps an audit from passing.
        with redis.Redis.from_url(new.redis_url) as client:
            assert client.xdel(keys.stream(ann.handle.lower(), "player"), 1)
        audit = [*DREY, "audit", new.url, "--state", tmp_path / "audit"]
        said = subprocess.run(audit, capture_output=True, text=True, check=True)
        assert f"leaves out {ann.handle}" in " ".join((said.stdout + said.stderr).split())
        assert f"player {ann.handle.lower()} is damaged" in new.output
