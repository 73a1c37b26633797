import json
import shutil
import subprocess
from operator import itemgetter

import pytest

from tests.api.client import Api, ok
from tests.api.players import Player
from tests.promises.breaks import breaks
from tests.promises.club import CLUBS, answers
from tests.promises.interface import LATER, interface
from tests.promises.stored import read, restore
from tests.promises.test_stored_data import covers, server_of
from tests.server import DREY
from tests.waiting import until


def lasting(node):
    """Deadlines move by the time that the server was away. Ratings, and so the order of a
    leaderboard, follow the current model."""
    if isinstance(node, dict):
        if "ledger_size" in node:
            node = node | {"items": sorted(node["items"], key=itemgetter("handle"))}
        moving = {"deadline", "levels", "rating", "deviation"}
        return {key: lasting(node[key]) for key in node.keys() - moving}
    return [*map(lasting, node)] if isinstance(node, list) else node


@pytest.mark.parametrize("record", sorted(LATER.glob("interface-*.json")), ids=lambda it: it.name)
def test_nothing_that_a_later_release_added_is_broken(record):
    assert breaks(json.loads(record.read_text()), interface()) == []


@pytest.mark.parametrize("folder", sorted(CLUBS.iterdir()), ids=lambda folder: folder.name)
@pytest.mark.parametrize("source", ["raw keys", "backup"])
def test_a_released_club_opens_as_it_was_and_its_audit_goes_on(folder, source, tmp_path, redis_url):
    restore(folder, source, redis_url)
    kept = read(folder / "answers.json.gz")
    cup, old = kept["cup"], lasting(kept["answers"])
    with server_of(folder, tmp_path, redis_url, workers=0) as server, Api(server.url) as api:
        ann, robot = (Player(api, *each) for each in kept["players"])
        until(lambda: covers(lasting(answers([ann, robot], cup)), old), "the answers of old")
        ok(ann.at(ok(ann.get(f"{cup}/tables"))["items"][-1]["id"]).post("resign"))
        until(lambda: ok(ann.get(cup))["status"] == "finished", "the tournament's end")
        state = shutil.copytree(folder / "audit", tmp_path / "audit")
        audit = [*DREY, "audit", server.url, "--state", state, "--json"]
        report = json.loads(subprocess.run(audit, capture_output=True).stdout)
    assert (report["verdict"], report["new_entries"], report["tournaments"]) == ("sound", 1, 1)
    assert report["deals"] == {"proved": 0, "cut": 0, "unproved": report["tables"]["public"]}
    assert report["ratings"] == 2
