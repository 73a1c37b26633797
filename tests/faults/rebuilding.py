"""After a trial: `drey audit` passes, and `reindex` and a restored backup change nothing."""

import subprocess

from tests.faults.crowd import Crowd
from tests.server import DREY, Server
from tests.waiting import until


def check_rebuilding(deployment, crowd, players):
    def drey(*arguments):
        done = subprocess.run([*DREY, *arguments], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    folder, redis_url = deployment.folder, deployment.redis.settings["redis_url"]
    live = _derived(crowd, players)
    drey("audit", crowd.urls[0], "--state", "audited")
    drey("reindex", "--redis-url", redis_url)
    until(lambda: _derived(crowd, players) == live, "the same lists and ratings after reindex")
    drey("export", "backup", "--redis-url", redis_url)
    with Server(folder / "restored", workers=0, key_file=deployment.key_file) as server:
        drey("import", "backup", "--redis-url", server.redis_url)
        restored = Crowd([server.url], can_take_back=False)
        until(lambda: _derived(restored, players) == live, "the same ones from a backup")


def _derived(crowd, players):
    found = {"ledger": crowd.call("GET", "/ledger/checkpoint").text}
    for player in players:
        found[player.handle] = (
            crowd.get("/me", player.token),
            [view["id"] for view in crowd.items("/me/tables", player.token)],
            [view["id"] for view in crowd.items(f"/players/{player.handle}/tables")],
        )
    return found
