"""Follows docs/adding-a-game.md with the small game in this folder, in a copy of the source."""

import shutil
from pathlib import Path

import httpx
from jsonschema import validate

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
        document = api.get("/openapi.json").json()
        made = api.post("/v1/tables", json={"game": "pebbles", "seats": 3, "name": "Ann"}).json()
        table = f"/v1/tables/{made['table']['id']}"
        api.headers["Authorization"] = f"Bearer {made['token']}"
        api.post(f"{table}/start", json={"first_seat": 0})
        moved = api.post(f"{table}/moves", json={"ply": 0, "move": {"type": "go_again"}})
        assert moved.status_code == 200
        until(lambda: api.get(table).json()["status"] == "finished", "the bots to finish")
        succeeds(root, "drey", "verify", "--bots", f"{server.url}{table}/history")
        events = api.get(f"{table}/events?text=true").json()
        assert api.get("/v1/games/pebbles/rules").text.startswith("# Pebbles")
        assert "Bot 1 draws a pebble" in succeeds(
            root, "drey", "replay", f"{server.url}{table}/history"
        )

    schemas = document["components"]["schemas"]
    assert "lift another pile" in schemas["GoAgain"]["description"]
    assert "draw another" in schemas["PebblesGoAgain"]["description"]
    assert "cards_drawn" in [event["type"] for event in events["items"]]
    assert "You put the pebble aside." in [event["text"] for event in events["items"]]
    validate(events, document | {"$ref": "#/components/schemas/EventPage"})
