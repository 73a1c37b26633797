"""An auditor's own steps, against a real server and its real bots."""

import json

import httpx
import pytest

from tests.audit.tables import EVERY_GAME
from tests.cli.auditing import drey, saved
from tests.server import Server
from tests.waiting import PATIENCE

pytestmark = pytest.mark.xdist_group("audited server")


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with (
        Server(tmp_path_factory.mktemp("server")) as server,
        httpx.Client(base_url=f"{server.url}/v1", timeout=PATIENCE) as client,
    ):
        yield client


def answer(response):
    return response.raise_for_status().json()


@pytest.mark.parametrize("game", EVERY_GAME)
def test_a_player_proves_a_served_game_with_all_that_they_kept(api, game, tmp_path):
    terms = {"game": game, "seats": 2, "name": "Zoë", "bot_level": "easy"}
    created = answer(api.post("/tables", json=terms))
    me, table = {"Authorization": f"Bearer {created['token']}"}, f"/tables/{created['table']['id']}"
    url = f"{api.base_url}{table[1:]}/history"
    view = answer(api.post(f"{table}/start", json={"entropy": "dés"}, headers=me))
    while view["ply"] < 12 or not view["legal_moves"]:
        if view["legal_moves"]:
            move = {"ply": view["ply"], "move": view["legal_moves"][0]}
            view = answer(api.post(f"{table}/moves", json=move, headers=me))
        else:
            view = answer(api.get(table, params={"after": view["version"], "wait": 5}, headers=me))
    kept = answer(api.post(f"{table}/chat", json={"text": "gg 🌰"}, headers=me))
    page = saved(tmp_path, api.get(f"{table}/events", headers=me).content, "page")
    early = drey("verify", url)
    assert (early.exit_code, "409" in early.stdout) == (2, True)

    answer(api.post(f"{table}/abandon", headers=me))
    stream = saved(tmp_path, api.get(f"{table}/stream", headers=me).content, "stream")
    key = answer(api.get("/keys"))["items"][0]["public_key"]
    evidence = ["--receipt", f"{kept['version']}:{kept['head']}", "--seen", page, "--seen", stream]
    run = drey("verify", url, "--key", key, *evidence, "--seat", 0, "--bots", "--json")
    report = json.loads(run.stdout)
    assert (run.exit_code, report["verdict"], report["warnings"]) == (0, "sound", [])
    assert report["bots"]["proved"] == report["table"]["bot_moves"] > 0
    assert report["seen"] == {"events": report["table"]["events"], "viewers": [0]}

    told = json.loads(drey("replay", url, "--seat", 0, "--at", kept["version"], "--json").stdout)
    assert told["view"] | {"host": True} == {name: kept[name] for name in told["view"]}
