from collections import Counter
from functools import partial

import pytest

from tests.api.client import at_once, new_key, ok, refused
from tests.api.players import Player


@pytest.fixture
def ann(api):
    return Player.new(api)


@pytest.fixture
def bob(api):
    return Player.new(api, "Bob")


def test_two_seeks_make_a_game_and_a_repeat_makes_no_other(ann, bob):
    anns, bobs = new_key(), new_key()
    table = ann.seek(anns)
    assert (table["status"], table["host"], table["turn_seconds"]) == ("waiting", False, 120)
    assert ann.seek() == table
    assert refused(ann.at(table["id"]).post("start")) == (403, "not_host")
    assert bob.seek(bobs)["status"] == "playing"
    assert ann.seek(anns)["id"] == bob.seek(bobs)["id"] == table["id"]
    other = ann.post("/seeks", anns, game="nuts", seats=2)
    assert refused(other) == (422, "idempotency_key_reused")
    assert len(ann.feed_until("started", table["id"])) == 1


def test_racing_seeks_and_their_repeats_fill_whole_tables_and_seat_nobody_twice(api, other_api):
    players = [(Player.new(api), new_key()) for _ in range(12)]
    seeks = [
        partial(player.through(client).seek, key, seats=3)
        for client in (api, other_api)
        for player, key in players
    ]
    tables = [view["id"] for view in at_once(seeks)]
    assert tables[:12] == tables[12:]
    assert list(Counter(tables[:12]).values()) == [3] * 4
    for (player, _), table in zip(players, tables, strict=False):
        player.comes_to_list([table], status="playing")
        assert player.tables() == [table]


def test_bots_fill_the_seats_only_of_those_who_asked(ann, bob):
    patient = ann.seek(game="nuts", seats=3)["id"]
    hasty = bob.seek(game="nuts", seats=3, bots_after=0)["id"]
    bob.feed_until("started", hasty)
    assert [seat["controller"] for seat in bob.at(hasty).view()["seats"]] == ["human", "bot", "bot"]
    assert ok(ann.at(patient).post("leave"))["status"] == "waiting"
    ok(bob.at(hasty).post("abandon"))


def test_the_last_seat_goes_to_anybody_who_wants_the_same_game(api, ann, bob):
    table = ann.seek(game="squirrels", rated=True, bots_after=3600)["id"]
    casual = Player.new(api)
    apart = casual.seek(game="squirrels")["id"]
    assert apart != table
    ok(casual.at(apart).post("leave"))
    view = bob.seek(game="squirrels", rated=True)
    assert (view["id"], view["status"], view["rated"]) == (table, "playing", True)


def test_a_seek_needs_a_player_and_a_game_that_can_be_played(api, ann):
    assert refused(api.post("/v1/seeks", json={"game": "nuts", "seats": 2}))[0] == 401
    assert refused(ann.post("/seeks", game="chess", seats=2)) == (400, "unknown_game")
    assert refused(ann.post("/seeks", game="truffles", seats=9)) == (400, "invalid_seats")


def test_a_seek_is_withdrawn_only_before_its_start(ann, bob):
    table = ann.seek(game="truffles")["id"]
    assert ann.delete(f"/seeks/{table}").status_code == 204
    assert bob.seek(game="truffles")["status"] == "waiting"
    assert ann.seek(game="truffles")["status"] == "playing"
    assert refused(ann.delete(f"/seeks/{table}")) == (409, "wrong_status")


def test_a_deleted_accounts_seek_and_challenge_end(ann, bob):
    sought, challenge = ann.seek(game="truffles", rated=True), ann.create(invite=[bob.handle])
    assert ann.delete("/me").status_code == 204
    own = bob.seek(game="truffles", rated=True)
    assert (own["id"] != sought["id"], own["status"]) == (True, "waiting")
    bob.feed_until("ended", challenge.table)
    bob.delete(f"/seeks/{own['id']}")


def test_a_fourth_rated_game_against_bots_is_refused(ann):
    games = [ann.create(rated=True, start="now") for _ in range(3)]
    fourth = ann.create(rated=True)
    assert refused(fourth.post("start")) == (409, "player_limit")
    ok(games[0].post("resign"))
    assert ok(fourth.post("start"))["status"] == "playing"
