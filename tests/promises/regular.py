"""What a server stored for one regular player: scopes, a cut, a claim, practice and an archive.

python -m tests.promises.regular FOLDER_NAME

A folder that has been released is never written again.
"""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import redis

from drey.store.redis import keys
from tests.api.client import Api, ok, play
from tests.api.players import Player
from tests.promises.stored import dump, write
from tests.server import DREY, Server
from tests.waiting import until

REGULARS = Path(__file__).with_name("regulars")


def answers(player, paths):
    found = {path: ok(player.get(path)) for path in paths}
    insights = ok(player.get("/me/insights"))
    return found | {"insights": insights["games"], "attempts": insights["puzzles"]["attempts"]}


def _play(api, server):
    ann, guests = Player.new(api), api.people(seed=1)
    reader = ok(ann.post("/me/tokens", label="Reader", scopes=["read"]), 201)["token"]
    play(guests, 10_000)
    ok(ann.claim(guests[0]))
    ok(guests[1].post("chat", text="Good game"))
    until(lambda: ok(ann.get("/me/insights"))["games"], "the review")
    puzzle = ok(ann.get("/puzzles/daily", game="truffles"))
    ok(ann.post(f"/puzzles/{puzzle['id']}/answers", move=puzzle["view"]["legal_moves"][0]))
    start = {"from": {"table": guests[0].table, "seat": 0, "ply": 0}}
    practice = ok(ann.post("/tables", **start), 201)["table"]["id"]
    cut = ann.create(cut=True, rated=True, start="now")
    ok(cut.post("cut", pledge=hashlib.sha256(b"acorn").hexdigest()))
    assert ok(cut.post("cut", entropy="acorn"))["cut"] is None
    end = [*DREY, "end", "table", cut.table, "--data-dir", server.settings["data_dir"]]
    subprocess.run(end, check=True)
    tables = [f"/tables/{id}" for id in (guests[0].table, practice, cut.table)]
    return ann, reader, ["/me/tokens", "/me/tables", f"{tables[0]}/chat", *tables]


def freeze(folder, scratch):
    folder.mkdir(parents=True)
    with Server(scratch, archive_after=0, auto_reviews=True) as server, Api(server.url) as api:
        ann, reader, paths = _play(api, server)
        with redis.Redis.from_url(server.redis_url) as client:
            due = [keys.ended(shard) for shard in range(keys.SHARDS)]
            until(lambda: not client.exists(*due), "the archiver")
            lasting = [each for each in dump(client) if client.ttl(each[0]) == -1]
        write(
            folder / "keys.json.gz", [each for each in lasting if each[0] != keys.ARCHIVE_FOLDERS]
        )
        kept = {"player": [ann.handle, ann.token], "reader": reader, "paths": paths}
        write(folder / "answers.json.gz", kept | {"answers": answers(ann, paths)})
        export = [*DREY, "export", folder / "backup", "--redis-url", server.redis_url]
        subprocess.run(export, check=True)
        shutil.copytree(server.settings["data_dir"] / "archive", folder / "archive")
        shutil.copyfile(server.key_file, folder / "test-server.key")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        freeze(REGULARS / sys.argv[1], scratch)
