"""A server that starts while its checkout is still being built."""

import os

import pytest

from tests.api.client import Api, ok
from tests.processes import is_alive
from tests.server import Server
from tests.waiting import until

BUILD = """
import os, pathlib, sys, time
pathlib.Path("building").write_text(str(os.getpid()))
while not (ending := list(pathlib.Path().glob("exit-*"))):
    time.sleep(0.02)
sys.exit(int(ending[0].name[-1]))
"""


@pytest.fixture
def server(tmp_path):
    (tmp_path / "build.py").write_text(BUILD)
    with Server(tmp_path, build_script="build.py") as server:
        yield server


def bots_answer(api):
    me = api.create(name="Me")
    ok(me.post("start", first_seat=1))
    return me.my_turn()["ply"] > 0


@pytest.mark.skipif(not os.environ.get("DREY_TEST_BUILT"), reason="no copy is installed")
def test_bots_play_before_and_after_the_workers_change_over(server):
    with Api(server.url) as api:
        assert bots_answer(api)
        (server.folder / "exit-0").touch()
        until(lambda: "1 bot worker for" in server.output, "the new worker")
        assert bots_answer(api)


def test_a_build_that_fails_leaves_the_server_running(server):
    (server.folder / "exit-1").touch()
    until(lambda: "The build failed" in server.output)
    with Api(server.url) as api:
        assert bots_answer(api)


def test_a_build_does_not_outlive_its_server(server):
    building = server.folder / "building"
    pid = int(until(lambda: building.exists() and building.read_text()))
    server.kill()
    until(lambda: not is_alive(pid), "the build to stop")
