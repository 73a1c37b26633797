"""Follows docs/adding-a-game.md with the small game in this folder, in a copy of the source."""

import shutil
from pathlib import Path

import httpx

from tests.server import Server
from tests.source import copy_of_source, replace_once, run_from_source
from tests.waiting import until

HERE = Path(__file__).parent


def succeeds(root, *command):
    done = run_from_source(root, *command)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_fourth_game_needs_its_own_folders_and_a_place_in_the_list(tmp_path, monkeypatch):
    root = copy_of_source(tmp_path / "source")
    for part, home in {
        "domain": "domain/games",
        "ai": "ai/games",
        "tests": "tests/domain/games",
    }.items():
        shutil.copytree(HERE / part, root / home / "pebbles")
    catalog = root / "domain/catalog.py"
    replace_once(
        catalog, "\n\nGAMES", "\nfrom drey.domain.games.pebbles.game import Pebbles\n\nGAMES"
    )
    replace_once(catalog, "Truffles)", "Truffles, Pebbles)")

    succeeds(root, "tests.conformance.playthrough", "pebbles")
    succeeds(root, "pytest", "tests/conformance", "-k", "pebbles")

    monkeypatch.setenv("PYTHONPATH", str(root / ".layout"))
    with Server(tmp_path / "server") as server:
        api = httpx.Client(base_url=server.url, trust_env=False, timeout=None)
        assert "RedrawPebble" in api.get("/openapi.json").json()["components"]["schemas"]
        made = api.post("/v1/tables", json={"game": "pebbles", "seats": 3}).json()
        table = f"/v1/tables/{made['table']['id']}"
        api.post(f"{table}/start", headers={"Authorization": f"Bearer {made['token']}"})
        until(lambda: api.get(table).json()["status"] == "finished", "the bots to finish")
        succeeds(root, "drey", "verify", "--bots", f"{server.url}{table}/history")
