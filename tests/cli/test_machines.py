"""`drey serve` on machines as they really are: oddly set up, full, or just past a power cut."""

import os
import resource
import shutil
import subprocess
from pathlib import Path

import pytest
import redis

from drey.cli.key_file import read_key
from drey.cli.local_redis.download import fetched
from drey.cli.local_redis.server import FETCHED_VERSION
from drey.cli.serve import serve_command
from tests.api.client import Api, ok, play
from tests.server import DREY, Server
from tests.store.servers import HALF_A_WRITE, Servers, newest_log
from tests.waiting import until

# Root with no privilege is held to a file's permissions like anyone else.
AS_A_PLAIN_USER = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] * (os.geteuid() == 0)
SET_FOR_OTHER_PROGRAMS = {
    "LC_ALL": "xx_XX.UTF-8",
    "LANG": "xx_XX.UTF-8",
    "TZ": "Nowhere/Known",
    "TMPDIR": "/no/such/folder",
    "PYTHONIOENCODING": "ascii",
    "WEB_CONCURRENCY": "auto",
    "LITESTAR_DEBUG": "1",
    "LITESTAR_PDB": "1",
    "PROMETHEUS_MULTIPROC_DIR": "/no/such/folder",
    "DREY_REDIS_URL": "",
    "DREY_SERVICE_PORT": "80",
}


def plain_lines(server):
    """What it has said since it began to serve, its log aside."""
    lines = server.output.partition("Ctrl-C stops it all.\n")[2].splitlines()
    assert "Traceback" not in server.output
    return [line for line in lines if not line.startswith("{")]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A stopped server's folder, the path of a table in it, and the last view that was answered."""
    with Server(tmp_path_factory.mktemp("played"), workers=0) as server, Api(server.url) as api:
        players = api.people()
        play(players, 5)
        return server.settings["data_dir"], players[0].path, players[0].spectator.view()


@pytest.fixture
def data_dir(played, tmp_path):
    return shutil.copytree(played[0], tmp_path / "data")


def test_variables_that_were_set_for_other_programs_do_no_harm(tmp_path, monkeypatch):
    for name, value in SET_FOR_OTHER_PROGRAMS.items():
        monkeypatch.setenv(name, value)
    with Server(tmp_path, data_dir=tmp_path / "dätä") as server, Api(server.url) as api:
        me = api.create(name="Me")
        ok(me.post("start", first_seat=1))
        assert me.my_turn()["ply"] > 0
        assert api.get("/no/such/path").status_code == 404
        assert api.get("/metrics").status_code == 200
    assert plain_lines(server) == []


def test_the_address_that_kubernetes_puts_in_the_ports_variable_is_passed_over(monkeypatch, capsys):
    monkeypatch.setenv("DREY_PORT", "tcp://service.invalid:80")
    assert serve_command.make_context("serve", []).params["port"] == 8000
    assert "DREY_PORT is passed over" in capsys.readouterr().err


def test_after_a_power_cut_it_starts_with_every_answered_move(played, data_dir, tmp_path):
    log = newest_log(data_dir / "redis")
    as_it_was = log.read_bytes() + HALF_A_WRITE + bytes(100_000)
    log.write_bytes(as_it_was)
    with Server(tmp_path, workers=0) as server, Api(server.url) as api:
        assert ok(api.get(played[1])) == played[2]
        # A torn transaction that was left in the file would be run with the next, at the next load.
        api.create()
        with redis.from_url(server.redis_url) as client:
            client.shutdown()
        until(lambda: "restarting it" in server.output and api.get("/readyz").is_success)
        assert ok(api.get(played[1])) == played[2]
    [kept] = data_dir.glob("redis/*.torn-*")
    assert kept.read_bytes() == as_it_was
    assert f"The file as it was is kept in {kept}" in server.output


def test_at_a_limit_on_its_files_it_says_so_once_and_goes_on_when_there_is_room(data_dir, tmp_path):
    def limit_files_to(size):
        for pid in (server.process.pid, *server.children()):
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with Server(tmp_path, workers=0) as server, Api(server.url) as api:
        players = api.people()
        view = players[0].view()
        limit_files_to(newest_log(data_dir / "redis").stat().st_size + 100)
        assert players[0].move(view).status_code == 503
        until(lambda: "waiting for Redis" in server.output, "the API's line")
        assert players[0].move(view).status_code == 503
        limit_files_to(resource.RLIM_INFINITY)
        until(lambda: "Redis is back" in server.output, "Redis")
        assert ok(players[0].move(view))["ply"] == 1
    stopped, restarted = plain_lines(server)
    assert "File too large. Raise the limit" in stopped
    assert "can run again" in restarted
    assert server.output.count("waiting for Redis") == 1


@pytest.mark.slow
def test_on_a_full_disk_it_says_so_once_and_goes_on_when_there_is_room(tmp_path):
    (data_dir := tmp_path / "data").mkdir()
    on_a_small_disk = 'mount -t tmpfs -o size=2m,mode=700 none data && exec "$@"'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", on_a_small_disk, "-", *DREY]
    with Server(tmp_path, command=command) as server, Api(server.url) as api:
        players = api.people()
        ballast = Path(f"/proc/{server.process.pid}/root{data_dir}/ballast")
        with pytest.raises(OSError, match="No space"):
            ballast.write_bytes(bytes(2**22))
        said = 0
        while players[0].post("chat", text=f"remark {said}").is_success:
            said += 1
        until(lambda: plain_lines(server), "a line")
        ballast.unlink()
        until(lambda: api.get("/readyz").is_success, "Redis")
        assert play(players, 3)["ply"] == 3
        assert sum(event["type"] == "chat_sent" for event in players[0].events()) >= said
    stopped, _ = plain_lines(server)
    assert "No space left on device. Make room" in stopped


def test_a_lost_key_is_missed_and_is_replaced_only_on_purpose(data_dir, tmp_path):
    server = Server(tmp_path, workers=0)
    lost = read_key(server.key_file).public_key
    server.key_file.unlink()
    line = server.refusal()
    assert f"{server.key_file} is missing" in line
    assert f"--retire-key {lost}" in line
    assert not server.key_file.exists()
    with Server(tmp_path, workers=0, retire_key=lost):
        assert read_key(server.key_file).public_key != lost


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", ["{}", "{}\r\n", "\n  {} \n\n"])
def test_a_key_that_an_editor_saved_again_is_the_same_key(form, encoding, tmp_path):
    (tmp_path / "clean").write_text("ab" * 32)
    (tmp_path / "saved").write_bytes(form.format("AB" * 32).encode(encoding))
    assert read_key(tmp_path / "saved").public_key == read_key(tmp_path / "clean").public_key


@pytest.mark.parametrize(
    ("name", "mode", "words"),
    [
        ("keys", 0o000, "cannot read the server key {0}/keys/server.key: Permission denied"),
        ("redis/appendonlydir", 0o500, "may not write to {0}/redis/appendonlydir"),
        pytest.param("redis", 0o000, "may not write to {0}/redis", marks=pytest.mark.slow),
        pytest.param("serve.lock", 0o400, "cannot write in {0}: Perm", marks=pytest.mark.slow),
    ],
)
def test_what_a_plain_user_may_not_touch_is_named(name, mode, words, data_dir, tmp_path):
    (data_dir / "keys").mkdir()
    key_file = shutil.move(data_dir / "server.key", data_dir / "keys")
    (data_dir / name).chmod(mode)
    line = Server(tmp_path, command=[*AS_A_PLAIN_USER, *DREY], key_file=key_file).refusal()
    (data_dir / name).chmod(0o700)
    assert words.format(data_dir) in line


def test_a_redis_that_cannot_load_its_data_is_quoted_from_this_run(data_dir, tmp_path):
    (data_dir / "redis/redis.log").write_text("1:M 01 Jan 2020 00:00:00.000 # An old complaint\n")
    (data_dir / "redis/appendonlydir/appendonly.aof.manifest").write_text("nonsense\n")
    line = Server(tmp_path).refusal()
    assert "Redis did not start" in line
    assert "manifest" in line
    assert "old complaint" not in line


@pytest.mark.slow
def test_a_folder_keeps_to_a_redis_that_can_read_it(tmp_path, monkeypatch):
    def version_that_serves():
        with Server(tmp_path, workers=0) as server, redis.from_url(server.redis_url) as client:
            return client.info()["redis_version"], client.incr("starts")

    older = fetched("redis-server", "7.2.8", print)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert version_that_serves() == (FETCHED_VERSION, 1)
    monkeypatch.setenv("PATH", str(older))
    assert version_that_serves() == (FETCHED_VERSION, 2)
    monkeypatch.setenv("XDG_CACHE_HOME", str(older / "redis-server"))  # A file: nothing is fetched.
    assert f"which Redis {FETCHED_VERSION} wrote" in Server(tmp_path).refusal()


def test_a_replica_given_for_its_master_is_one_true_line(tmp_path, redis_server):
    with Servers(redis_server, tmp_path) as servers:
        url = servers.replica_of(servers.redis()).url
        assert "read only replica" in Server(tmp_path, redis_url=url).refusal()


@pytest.mark.slow
def test_the_compose_file_is_valid_and_builds_its_image_once():
    compose = next(fetched("docker-compose", "2", print).parent.rglob("docker-compose"))
    file = Path(__file__).parents[2] / "compose.yaml"
    assert (
        subprocess.check_output([compose, "-f", file, "config"], text=True).count("context:") == 1
    )
