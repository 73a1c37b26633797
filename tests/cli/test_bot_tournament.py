import json
import subprocess
from contextlib import ExitStack
from itertools import combinations

import pytest

from tests.api.client import Api, ok
from tests.api.players import Player
from tests.cli.programs import Program
from tests.server import DREY, Server
from tests.waiting import until

PROGRAMS = 16
TERMS = {"game": "nuts", "seats": 2, "rounds": 1, "turn_seconds": 30, "rated": True}


@pytest.mark.slow
def test_sixteen_programs_meet_once_each_through_two_crashes_and_an_absence(tmp_path):
    with Server(tmp_path / "server") as server, Api(server.url) as api, ExitStack() as running:
        absent = Player.new(api, "Absent")
        cup = ok(absent.post("/tournaments", name="Cup", bots=["easy"], **TERMS), 201)["id"]
        ok(absent.post(f"/tournaments/{cup}/entries"))
        programs = []
        for _ in range(PROGRAMS):
            robot = Player.new(api, "Robot", kind="program")
            program = Program(tmp_path, robot, "greedy", "--tournament", cup)
            programs.append(running.enter_context(program).awaited("Entered Cup"))
        ok(absent.post(f"/tournaments/{cup}/start"))

        def standings():
            return ok(api.get(f"/v1/tournaments/{cup}"))["standings"]

        def play_until(games):
            while (played := sum(each["games"] for each in standings()) // 2) < games:
                until(lambda: sum(each["games"] for each in standings()) // 2 > played, "a game")

        for games in (20, 70):
            play_until(games)
            server.kill()
            server.start()
        for program in programs:
            program.awaited("The server is back")
        pairings = [*combinations(sorted(each["handle"] for each in standings()), 2)]
        play_until(len(pairings))
        for program in programs:
            program.awaited("Cup is over: place")

        tables, query = [], {}
        while not tables or query["cursor"]:
            page = ok(api.get(f"/v1/tournaments/{cup}/tables", params=query))
            tables, query = tables + page["items"], {"cursor": page["next"]}
        assert sorted(tuple(sorted(table["entrants"])) for table in tables) == pairings
        assert (standings()[-1]["handle"], standings()[-1]["points"]) == (absent.handle, 0)
        audit = [*DREY, "audit", server.url, "--state", tmp_path / "audit", "--bots", "--json"]
        report = json.loads(subprocess.run(audit, capture_output=True).stdout)
    assert (report["verdict"], report["tournaments"]) == ("sound", 1)
    assert report["tables"]["with_bots"] == len(pairings)
