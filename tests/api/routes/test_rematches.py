from concurrent.futures import ThreadPoolExecutor
from functools import partial

import drey
from tests.api.client import Caller, abandon, at_once, new_key, ok, open_streams, refused
from tests.api.players import Player
from tests.waiting import until


def over(api, seats=2, **terms):
    players = api.people(seats=seats, **terms)
    abandon(players)
    return players


def again(caller):
    return caller.api.admitted(caller.post("rematch"))


def test_everyone_who_asks_for_a_rematch_meets_at_one_table(api, other_api):
    players = api.people("truffles", 3, options={"expert": True}, turn_seconds=600)
    assert refused(players[0].post("rematch")) == (409, "wrong_status")
    old = abandon(players)
    askers = [players[0], players[1].through(other_api), players[2]]
    again = [api.admitted(a) for a in at_once([partial(one.post, "rematch") for one in askers])]
    views = [player.view() for player in again]
    assert len({view["id"] for view in views} | {old["id"]}) == 2
    assert [view["you"] for view in views] == [0, 1, 2]
    assert (views[0]["options"], views[0]["turn_seconds"]) == (old["options"], 600)
    assert views[0]["commitment"] != old["commitment"]
    (host,) = (player for player, view in zip(again, views, strict=True) if view["host"])
    assert ok(host.post("start"))["status"] == "playing"
    assert players[0].view()["version"] == old["version"]


def test_seats_are_held_for_the_old_players_and_not_offered_in_the_lobby(api):
    ann, bo, cy = over(api, 3, listed=True)
    host = again(bo)
    assert ok(host.get("seats"))["held"] == [0, 2]
    assert refused(host.spectator.post("seats", name="Stranger")) == (409, "table_full")
    assert refused(host.spectator.post("seats", name="Seat 0", seat=0)) == (409, "seat_taken")
    assert host.table not in api.get("/v1/tables").text
    assert again(ann).view()["you"] == 0
    ok(host.post("unseat", seat=2))
    assert host.table in api.get("/v1/tables").text
    host.join("Stranger")
    late = cy.post("rematch")
    assert (refused(late), late.headers["location"]) == ((409, "table_full"), host.path)
    ok(host.post("abandon"))
    assert drey.verify(host.get("history").content).verdict == "sound"


def test_whoever_is_late_is_told_where_the_rematch_is(api):
    ann, bo = over(api)
    host = again(ann)
    ok(host.post("start"))
    late = bo.post("rematch")
    assert (refused(late), late.headers["location"]) == ((409, "wrong_status"), host.path)
    assert host.table in late.json()["detail"]
    assert ok(bo.get("rematch"))["table"]["status"] == "playing"
    assert again(ann).token == host.token


def test_a_rematch_that_was_called_off_can_be_asked_for_again(api):
    ann, bo = over(api)
    key = new_key()
    asked = ann.post("rematch", key)
    first = api.admitted(asked)
    ok(first.post("abandon"))
    assert ok(bo.get("rematch")) == {"table": None}
    assert ann.post("rematch", key).json() == asked.json()
    second = again(bo)
    assert (second.view()["status"], second.view()["host"]) == ("waiting", True)
    assert again(ann).table == second.table != first.table
    assert refused(Caller(api, second.table, first.token).get()) == (401, "invalid_token")


def test_those_who_wait_are_told_of_a_rematch_and_nobody_else(api, other_api):
    ann, bo = over(api)
    until(lambda: open_streams(api) == 0, "other tests' streams to close")
    with ThreadPoolExecutor(1) as pool:
        told = pool.submit(bo.through(other_api).get, "rematch", wait=60)
        until(lambda: open_streams(other_api) == 1, "the long poll")
        host = again(ann)
        offer = ok(told.result())["table"]
    assert (offer["id"], offer["you"], offer["seats"][0]["name"]) == (host.table, None, "Seat 0")
    assert refused(ann.spectator.get("rematch")) == (401, "token_required")
    assert refused(Player.new(api).at(ann.table).get("rematch")) == (403, "not_seated")
    assert refused(host.get("rematch")) == (409, "wrong_status")


def test_a_rematch_keeps_each_bots_level(api):
    old = api.create(seats=3, name="Ann")
    ok(old.post("start", bot_levels=[None, "medium"], first_seat=0))
    ok(old.post("resign"))
    host = again(old)
    started = ok(host.post("start", first_seat=0))
    assert [seat["level"] for seat in started["seats"]] == ["easy", "medium", "easy"]
    ok(host.post("resign"))
    assert drey.verify(host.get("history").content).verdict == "sound"


def test_players_meet_again_at_a_rated_table_by_either_way(api):
    ann, bo, cy = (Player.new(api) for _ in range(3))
    terms = {"rated": True, "turn_seconds": 600, "start": "when_full"}
    old = ann.create(seats=3, invite=[bo.handle, cy.handle], **terms)
    seats = [old, bo.sit(old.table), cy.sit(old.table)]
    abandon(seats)
    host = again(seats[1])
    assert host.token == bo.token
    ann.sit(host.table)
    assert again(old).view()["you"] == 0
    view = ok(seats[2].post("rematch"), 201)["table"]
    assert (view["status"], view["rated"], view["you"]) == ("playing", True, 2)
