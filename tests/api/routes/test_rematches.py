import hashlib
import random
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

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
    assert ok(bo.get("rematch")) == {"table": None, "standing": None, "seat": None}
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


def standing(caller):
    return ok(caller.get("rematch"))["standing"]


def held_for(caller):
    return [seat["held_for"] for seat in caller.view()["seats"]]


def test_asking_at_the_old_table_or_at_the_one_called_off_leads_to_one_table(api):
    ann, bo, cy = over(api, 3)
    ann_1, bo_1 = again(ann), again(bo)
    ok(ann_1.post("abandon"))
    bo_2 = again(bo_1)
    assert held_for(bo_2) == ["Seat 0", None, "Seat 2"]
    assert (again(bo).token, again(cy).table) == (bo_2.token, bo_2.table)
    assert again(ann).token == again(ann_1).token
    view = bo_2.view()
    assert [seat["name"] for seat in view["seats"]] == ["Seat 0", "Seat 1", "Seat 2"]
    assert view["follows"] == [hashlib.sha256(c.table.encode()).hexdigest() for c in (ann, ann_1)]
    ok(bo_2.post("abandon"))
    assert drey.verify(bo_2.get("history").content).verdict == "sound"


def test_a_decline_sticks_through_a_call_off_for_a_guest_and_a_player(api):
    cy, ann = Player.new(api), api.create(seats=3, name="Ann")
    bo, cy_0 = ann.join("Bo"), cy.sit(ann.table)
    ok(ann.post("abandon"))
    assert ok(bo.delete("rematch"))["table"] is None
    first = again(ann)
    assert (standing(bo), standing(cy_0), standing(ann)) == ("held", "held", "seated")
    assert refused(ann.delete("rematch")) == (409, "already_seated")
    for caller in (bo, bo, cy_0):
        assert ok(caller.delete("rematch"))["standing"] == "none"
    assert first.view()["free_seats"] == [1, 2]
    ok(first.post("abandon"))
    assert drey.verify(first.get("history").content).verdict == "sound"
    second = again(first)
    assert (standing(bo), standing(cy_0), held_for(second)) == ("none", "none", [None] * 3)
    assert again(bo).view()["you"] == 1


def test_whoever_declined_cannot_take_the_seat_that_is_held_for_a_newcomer(api):
    ann, bo = over(api)
    first = again(ann)
    ok(bo.delete("rematch"))
    newcomer = first.join("Cy")
    ok(first.post("abandon"))
    assert refused(bo.post("rematch")) == (409, "table_full")
    assert held_for(again(ann)) == [None, "Cy"]
    assert refused(bo.post("rematch")) == (409, "table_full")
    assert again(newcomer).view()["you"] == 1


def test_any_old_player_starts_it_but_gives_held_seats_to_bots_only_by_saying_so(api):
    host = api.create(seats=4, name="Ann", listed=True)
    bo, _ = host.join("Bo"), host.join("Cy")
    ok(host.post("abandon"))
    stranger, bo = again(host).join("Stranger"), again(bo)
    view = bo.view(text=True)
    assert (view["text"]["prompt"], view["host_name"]) == ("Waiting for Cy.", "Ann")
    assert ok(bo.get("seats"))["may_start_at"] is not None
    assert refused(bo.post("start")) == (403, "not_host")
    assert refused(stranger.post("start", version=view["version"])) == (403, "not_host")
    assert ok(bo.post("start", version=view["version"]))["seats"][2]["controller"] == "bot"
    assert refused(bo.post("start", version=view["version"])) == (409, "wrong_status")
    assert refused(stranger.post("start")) == (403, "not_host")


def test_a_host_who_left_the_rematch_gets_their_seat_again(api):
    ann, bo = over(api)
    ok(again(ann).post("leave"))
    assert standing(ann) == "none"
    assert again(bo).view()["you"] == 1
    back = again(ann)
    assert (back.view()["you"], back.view()["host"], again(ann).token) == (0, True, back.token)
    ok(back.post("abandon"))
    assert drey.verify(back.get("history").content).verdict == "sound"


@pytest.mark.parametrize("seed", range(4))
def test_whatever_three_people_press_they_end_at_one_table_in_their_own_seats(api, seed):
    dice, player = random.Random(seed), Player.new(api)
    host = api.create(seats=3, name="Ann")
    old = [host, host.join("Bo"), player.sit(host.table)]
    ok(host.post("abandon"))
    known = [[caller] for caller in old]
    for _ in range(25):
        own = dice.choice(known)
        action = dice.choice(["rematch", "rematch", "decline", "leave", "abandon"])
        if action == "decline":
            dice.choice(own).delete("rematch")
        elif action != "rematch":
            own[-1].post(action)
        elif (answer := dice.choice(own).post("rematch")).status_code == 201:
            own.append(api.admitted(answer))
    seated = [again(caller) for caller in old]
    assert len({caller.table for caller in seated}) == 1
    assert [caller.view()["you"] for caller in seated] == [0, 1, 2]
    assert ok(dice.choice(seated).post("start"))["status"] == "playing"
