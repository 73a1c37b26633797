"""What a server stored of players, ratings, a tournament and the ledger, and an audit of it.

python -m tests.promises.club FOLDER_NAME

A folder that has been released is never written again.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import redis

from tests.api.client import Api, ok, play
from tests.api.players import Player
from tests.promises.stored import dump, write
from tests.server import DREY, Server
from tests.waiting import until

CLUBS = Path(__file__).with_name("clubs")


def answers(players, cup):
    """All that follows from more than one table."""
    paths = ["/me", "/me/tokens", "/me/tables", "/games/truffles/leaderboard", cup, f"{cup}/tables"]
    return [[ok(player.get(path)) for path in paths] for player in players]


def _hold_a_club(api):
    ann, robot = Player.new(api), Player.new(api, "Robot", kind="program")
    ok(ann.post("/me/tokens", label="Phone"), 201)
    terms = {"rated": True, "turn_seconds": 86_400}
    host = ann.create(invite=[robot.handle], start="when_full", **terms)
    play([host, robot.sit(host.table)], moves=10_000)
    ok(ann.create(rated=True, start="now").post("resign"))
    play(ann.against(robot), moves=6)
    robot.create(invite=[ann.handle])
    made = ann.post("/tournaments", name="Cup", game="truffles", seats=2, rounds=2, **terms)
    cup = f"/tournaments/{ok(made, 201)['id']}"
    for player, call in ((ann, "entries"), (robot, "entries"), (ann, "start")):
        ok(player.post(f"{cup}/{call}"))
    ok(robot.at(ok(ann.get(f"{cup}/tables"))["items"][0]["id"]).post("resign"))
    until(lambda: len(ann.tables(status="playing")) == len(robot.tables(status="playing")) == 2)
    until(lambda: ok(ann.get("/me"))["ratings"]["truffles"]["games"] == 3)
    for table in ann.tables(status="playing"):
        ok(ann.at(table).get("proof"))
    return [ann, robot], cup


def freeze(folder, scratch):
    folder.mkdir(parents=True)
    with Server(scratch, workers=0) as server, Api(server.url) as api:
        players, cup = _hold_a_club(api)
        subprocess.run([*DREY, "audit", server.url, "--state", folder / "audit"], check=True)
        kept = {
            "players": [[player.handle, player.token] for player in players],
            "cup": cup,
            "answers": answers(players, cup),
        }
        write(folder / "answers.json.gz", kept)
        with redis.Redis.from_url(server.redis_url) as client:
            lasting = [each for each in dump(client) if client.ttl(each[0]) == -1]
        write(folder / "keys.json.gz", lasting)
        export = [*DREY, "export", folder / "backup", "--redis-url", server.redis_url]
        subprocess.run(export, check=True)
        shutil.copyfile(server.key_file, folder / "test-server.key")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        freeze(CLUBS / sys.argv[1], scratch)
