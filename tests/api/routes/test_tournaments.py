from collections import Counter
from functools import partial
from itertools import combinations

import pytest

import drey
from tests.api.client import Caller, at_once, new_key, ok, refused
from tests.api.players import Player
from tests.api.routes.test_signed_moves import PUBLIC_KEY
from tests.waiting import until

TERMS = {"name": "Autumn Cup", "game": "truffles", "seats": 2, "rounds": 1, "turn_seconds": 600}


@pytest.fixture
def ann(api):
    return Player.new(api)


def announce(organiser, *entrants, **terms):
    made = organiser.post("/tournaments", **TERMS | terms)
    path = f"/tournaments/{ok(made, 201)['id']}"
    assert made.headers["location"] == f"/v1{path}"
    for entrant in entrants:
        ok(entrant.post(f"{path}/entries"))
    return path


def tables_of(viewer, path):
    found, page = [], {"next": "0"}
    while page["next"]:
        page = ok(viewer.get(f"{path}/tables", cursor=page["next"], limit=2))
        found += page["items"]
    return found


def finished(viewer, path):
    until(lambda: ok(viewer.get(path))["status"] == "finished", "the tournament's end")
    return ok(viewer.get(path))


def test_players_and_a_level_meet_once_each_and_the_standings_follow_the_histories(api, ann):
    players = [ann, Player.new(api, "Bo", kind="program"), Player.new(api, "Cy")]
    path = announce(ann, *players, bots=["easy"], rated=True)
    assert ok(ann.post(f"{path}/start"))["tables"] == 6

    def attend(player):
        after = None
        for _ in range(3):
            items = []
            while not (started := [item for item in items if item["type"] == "started"]):
                page = ok(
                    player.get("/me/feed", wait=60, limit=1, **{"after": after} if after else {})
                )
                items, after = page["items"], page["next"]
            seat = player.at(started[0]["table_id"])
            if player is not ann:
                seat.post("resign")
            elif "bot" in [each["controller"] for each in seat.view()["seats"]]:
                seat.play_out()  # Against a player, a move would race with their resignation.

    at_once([partial(attend, player) for player in players])
    cup, tables = finished(ann, path), tables_of(ann, path)
    handles = sorted(standing["handle"] for standing in cup["standings"])
    assert sorted(tuple(sorted(table["entrants"])) for table in tables) == [
        *combinations(handles, 2)
    ]
    earned, deals = Counter(), set()
    for table in tables:
        spectator = Caller(api, table["id"])
        view = spectator.view()
        assert (view["tournament"], view["rated"]) == (cup["id"], True)
        assert drey.verify(spectator.get("history").content).verdict == "sound"
        winners = view["result"]["winners"]  # A game that is played out may be tied.
        assert table["points"] == [(seat in winners) / len(winners) for seat in (0, 1)]
        earned.update(dict(zip(table["entrants"], table["points"], strict=True)))
        deals.add(view["commitment"])
    assert len(deals) == 6
    assert [(s["points"], s["games"]) for s in cup["standings"]] == [
        (earned[s["handle"]], 3) for s in cup["standings"]
    ]
    assert cup in ok(api.get("/v1/tournaments", params={"status": "finished"}))["items"]
    assert cup["id"] not in api.get("/v1/tournaments", params={"status": "playing"}).text


def test_an_absent_entrant_forfeits_each_game(api, ann):
    path = announce(ann, ann, bots=["easy", "easy"], turn_seconds=1)
    ok(ann.post(f"{path}/start"))
    standings = finished(ann, path)["standings"]
    assert {standing["handle"] for standing in standings[:2]} == {"easy", "easy-2"}
    assert [standings[2][field] for field in ("handle", "points", "games")] == [ann.handle, 0, 2]


def test_an_entrants_key_is_that_of_their_seats(api, ann):
    path = announce(ann, Player.new(api))
    ok(ann.post(f"{path}/entries", public_key=PUBLIC_KEY))
    ok(ann.post(f"{path}/start"))
    [table] = tables_of(ann, path)
    assert refused(ann.at(table["id"]).post("resign")) == (403, "invalid_signature")


def test_each_keyed_call_gets_its_first_answer_again(api, other_api, ann):
    sent = []

    def once(path, **body):
        key = new_key()
        sent.append((path, key, body, ann.post(path, key, **body)))
        return sent[-1][-1].json()

    path = f"/tournaments/{once('/tournaments', **TERMS, bots=['easy'])['id']}"
    for call in ("entries", "withdraw", "entries", "start", "call-off"):
        last = once(f"{path}/{call}")
    for route, key, body, first in sent:
        again = ann.through(other_api).post(route, key, **body)
        assert (again.is_success, again.json()) == (True, first.json())
    assert ok(ann.get(path)) == last
    assert refused(ann.post("/tournaments", sent[0][1], **TERMS)) == (422, "idempotency_key_reused")


def test_what_cannot_be_done_is_refused_by_name(api, ann):
    path, guest = announce(ann), api.create()
    for answer, problem in [
        (api.post("/v1/tournaments", json=TERMS), (401, "token_required")),
        (api.post(f"/v1{path}/entries", headers=guest.headers), (401, "invalid_token")),
        (ann.post("/tournaments", **TERMS | {"rounds": 0}), (400, "invalid_field")),
        (ann.post("/tournaments", **TERMS | {"game": "chess"}), (400, "unknown_game")),
        (ann.post("/tournaments", **TERMS, options={"colour": 1}), (400, "unknown_option")),
        (ann.post("/tournaments", **TERMS, bots=["Easy"]), (400, "invalid_field")),
        (ann.post(f"{path}/start"), (409, "too_few_entrants")),
        (Player.new(api).post(f"{path}/start"), (403, "not_host")),
        (ann.post("/tournaments/nowhere/entries"), (404, "no_such_tournament")),
        (ann.get("/tournaments/no where/tables"), (404, "no_such_tournament")),
    ]:
        assert refused(answer) == problem


def test_a_player_organises_five_at_once_however_fast_they_ask(ann):
    answers = at_once([partial(ann.post, "/tournaments", **TERMS)] * 8)
    made = [answer.json()["id"] for answer in answers if answer.is_success]
    assert len(made) <= 5
    made += [announce(ann).rpartition("/")[2] for _ in range(5 - len(made))]
    assert refused(ann.post("/tournaments", **TERMS)) == (409, "player_limit")
    assert ok(ann.post(f"/tournaments/{made[0]}/call-off"))["status"] == "finished"
    announce(ann)
