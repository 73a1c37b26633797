"""An auditor's own steps, against a real server and its real bots."""

import json

import httpx
import pytest

from drey import verify
from drey.domain.table.cut import pledge_of
from tests.api.client import Api, abandon, ok
from tests.api.players import Player
from tests.audit.tables import EVERY_GAME
from tests.cli.auditing import drey, saved
from tests.server import Server
from tests.waiting import PATIENCE, until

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
    own_moves = 0
    # No game can be won this soon, but one turn of nuts can last longer.
    while view["ply"] < 11 or view["ply"] == own_moves or not view["legal_moves"]:
        if view["legal_moves"]:
            move = {"ply": view["ply"], "move": view["legal_moves"][0]}
            view = answer(api.post(f"{table}/moves", json=move, headers=me))
            own_moves += 1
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
    assert (run.exit_code, report["verdict"], report["deal"]) == (0, "sound", "unproved")
    assert ["no seat cut" in warning for warning in report["warnings"]] == [True]
    assert report["bots"]["proved"] == report["table"]["bot_moves"] > 0
    assert report["seen"] == {"events": report["table"]["events"], "viewers": [0]}

    told = json.loads(drey("replay", url, "--seat", 0, "--at", kept["version"], "--json").stdout)
    assert told["view"] | {"host": True} == {name: kept[name] for name in told["view"]}


@pytest.fixture
def client(api):
    with Api(str(api.base_url).removesuffix("/v1/")) as client:
        yield client


def test_a_player_shows_offline_that_an_unlisted_table_is_in_the_ledger(client, tmp_path):
    players, others = client.people(), client.people()
    early = saved(tmp_path, players[0].get("proof").content, "early")
    abandon(players), abandon(others)
    url, proof = f"{client.base_url}/#/table/{players[0].table}", ok(players[0].get("proof"))
    history = saved(tmp_path, players[0].get("history").content)
    key = saved(tmp_path, client.get("/v1/ledger").content, "key")
    kept = saved(
        tmp_path, json.dumps(proof, indent=2, ensure_ascii=False).encode("utf-16"), "proof"
    )
    for given in (kept, url):
        run = drey("verify", history, "--proof", given, "--key", key)
        assert (run.exit_code, f"closed at entry {proof['closed']['index']}" in run.stdout) == (
            0,
            1,
        )
    assert drey("verify", history, "--proof", early).exit_code == 3
    assert "no proof as" in drey("verify", history, "--proof", history).stderr
    assert "which --proof takes" in drey("verify", kept).stdout

    theirs, closed = ok(others[0].get("proof")), proof["closed"]
    for false in (
        theirs,
        proof | {"closed": closed | {"path": ["0" * 64, *closed["path"][1:]]}},
        proof | {"checkpoint": proof["checkpoint"].replace("\n", "\n1", 1)},
    ):
        assert verify(history, proof=json.dumps(false).encode()).fault.kind == "proof"
    with pytest.raises(ValueError, match="one table"):
        verify(history, proof=json.dumps(proof | {"closed": theirs["closed"]}).encode())


def test_an_auditor_finds_a_served_ledger_sound_and_goes_on_from_it(client, tmp_path):
    def audit(*flags):
        run = drey("audit", client.base_url, "--state", tmp_path, "--json", "--jobs", 1, *flags)
        assert run.exit_code == 0, run.output
        return json.loads(run.stdout)

    ann, bo = Player.new(client), Player.new(client, "Bo")
    alone = ann.create(rated=True, start="now")
    ok(alone.move(alone.my_turn()))
    ok(alone.get("proof"))
    assert alone.table in [each["table"] for each in audit()["oldest_open"]]
    ok(alone.post("resign"))

    terms = {"name": "Cup", "game": "truffles", "seats": 2, "rounds": 1, "turn_seconds": 600}
    cup = f"/tournaments/{ok(ann.post('/tournaments', **terms, rated=True), 201)['id']}"
    for player in (ann, bo):
        ok(player.post(f"{cup}/entries", cut=True))
    ok(ann.post(f"{cup}/start"))
    [table] = ok(ann.get(f"{cup}/tables"))["items"]
    for step in ({"pledge": pledge_of("dés")}, {"entropy": "dés"}):
        for player in (ann, bo):
            ok(player.at(table["id"]).post("cut", **step))
    ok(bo.at(table["id"]).post("resign"))
    until(lambda: ok(ann.get(cup))["status"] == "finished", "the tournament's end")
    report = audit("--bots", "--checkpoint", f"{client.base_url}/v1/tables/{alone.table}/proof")
    counts = ("new_histories", "ratings", "tournaments", "checkpoints")
    assert [report[count] for count in counts] == [2, 2, 1, 1]
    assert report["deals"] == {"proved": 0, "cut": 1, "unproved": 1}
