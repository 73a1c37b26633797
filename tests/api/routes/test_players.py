import json

import pytest
import redis

from tests.api.client import Api, abandon, at_once, new_key, ok, refused
from tests.api.players import Player
from tests.server import Server
from tests.waiting import until


@pytest.fixture
def ann(api):
    return Player.new(api)


@pytest.fixture
def bob(api):
    return Player.new(api, "Bob", kind="program")


def second_device(player):
    issued = ok(player.post("/me/tokens", label="Phone"), 201)
    return Player(player.api, player.handle, issued["token"]), issued["id"]


def test_a_handle_is_one_in_any_letter_case(api, ann):
    me = ok(ann.get("/me"))
    assert (me["handle"], me["kind"]) == (ann.handle, "person")
    assert ok(api.get(f"/v1/players/{ann.handle.upper()}")) == me
    taken = api.post("/v1/players", json={"handle": ann.handle.swapcase()})
    assert refused(taken) == (409, "handle_taken")
    assert refused(api.post("/v1/players", json={"handle": "Zoë"})) == (400, "invalid_handle")
    assert refused(api.get("/v1/players/nobody%7Bat%20all")) == (404, "no_such_player")


def test_of_those_who_race_for_a_handle_one_gets_it(api, other_api):
    def register(client, handle):
        return lambda: client.post("/v1/players", json={"handle": handle}).status_code

    racers = [register(client, h) for client in (api, other_api) for h in ("Racer", "racer") * 3]
    assert sorted(at_once(racers)) == [201, *[409] * 11]


def test_a_repeat_with_its_key_gets_the_same_token(api, other_api, ann):
    once = new_key()
    first, again = (
        ok(client.post("/v1/players", json={"handle": "Repeater"}, headers=once), 201)
        for client in (api, other_api)
    )
    assert first == again
    phone = ok(ann.post("/me/tokens", once, label="Phone"), 201)
    assert ok(ann.post("/me/tokens", once, label="Phone"), 201) == phone
    assert refused(ann.post("/me/tokens", once, label="Tablet")) == (422, "idempotency_key_reused")
    held = ok(ann.get("/me/tokens"))["items"]
    assert [(each["label"], each["current"]) for each in held] == [
        ("The first device", True),
        ("Phone", False),
    ]


def test_only_a_players_own_token_is_a_players(api, ann, bob):
    assert refused(api.get("/v1/me")) == (401, "token_required")
    forged = f"{ann.token.partition('.')[0]}.{bob.token.partition('.')[2]}"
    for token in (api.create().token, forged, ann.token[:-1]):
        assert refused(Player(api, "", token).get("/me")) == (401, "invalid_token")
    terms = {"game": "truffles", "seats": 2}
    assert refused(Player(api, "", forged).post("/tables", **terms)) == (401, "invalid_token")


def test_no_token_is_stored_or_logged(server, ann):
    ann.create(start="now")
    secret = ann.token.partition(".")[2]
    with redis.Redis.from_url(server.redis_url) as raw:
        stored = repr(raw.xrange(*raw.keys(f"*:player:{ann.handle.lower()}")))
    assert ann.handle in stored
    assert secret not in stored + server.output


def test_each_device_acts_at_all_the_players_tables_and_for_no_other_seat(api, ann, bob):
    phone, _ = second_device(ann)
    host, guest = ann.against(bob)
    assert refused(guest.move(host.view())) == (409, "not_your_turn")
    stranger = Player.new(api, "Eve").at(host.table)
    assert stranger.view() == host.spectator.view()
    assert refused(stranger.move(host.view())) == (403, "not_seated")
    assert refused(stranger.post("chat", text="hello")) == (403, "not_seated")
    assert ok(phone.at(host.table).move())["ply"] == 1


def test_a_program_is_shown_as_one_in_views_and_histories(ann, bob):
    seats = ann.against(bob)
    shown = [seat["player"] for seat in seats[0].spectator.view()["seats"]]
    assert shown == [
        {"handle": ann.handle, "kind": "person"},
        {"handle": bob.handle, "kind": "program"},
    ]
    abandon(seats)
    events = map(json.loads, seats[0].get("history").text.splitlines())
    assert [event["data"]["player"] for event in events if event["type"] == "seat_taken"] == shown


def test_a_player_who_left_gets_the_first_answer_again_and_can_sit_again(ann, bob):
    table, once = ann.create(seats=3).table, new_key()
    left = ok(bob.sit(table).post("leave", once))
    assert left["you"] is None
    assert ok(bob.at(table).post("leave", once)) == left
    assert bob.sit(table).view()["you"] == 1


def test_players_who_choose_the_same_key_get_their_own_tables(ann, bob):
    terms, key = {"game": "truffles", "seats": 2}, new_key()
    made = [ok(who.post("/tables", key, **terms), 201) for who in (ann, ann, bob)]
    assert made[0] == made[1]
    assert made[0]["table"]["id"] != made[2]["table"]["id"]


def test_revoking_a_token_closes_its_streams_in_every_process_and_no_others(other_api, ann):
    phone, phone_id = second_device(ann)
    phone = phone.through(other_api)
    admission = ok(phone.post("/tables", game="truffles", seats=2), 201)
    assert admission["token"] == phone.token
    table = admission["table"]["id"]
    with phone.stream() as feed, phone.at(table).stream(2) as events, ann.stream() as kept:
        assert ann.delete(f"/me/tokens/{phone_id}").status_code == 204
        assert list(feed) == list(events) == []
        assert refused(phone.get("/me")) == refused(phone.at(table).get()) == (401, "token_revoked")
        ok(ann.at(table).post("abandon"))
        assert next(kept)["type"] == "ended"
    assert refused(ann.delete(f"/me/tokens/{phone_id}")) == (404, "no_such_token")


def test_a_deleted_player_is_hidden_and_their_histories_stay(api, ann, bob):
    seats = ann.against(bob)
    abandon(seats)
    history = seats[1].get("history").content
    assert ann.delete("/me").status_code == 204
    assert refused(ann.get("/me")) == (401, "token_revoked")
    for path in (f"/players/{ann.handle}", f"/players/{ann.handle}/tables"):
        assert refused(bob.get(path)) == (404, "no_such_player")
    assert refused(api.post("/v1/players", json={"handle": ann.handle})) == (409, "handle_taken")
    assert seats[1].get("history").content == history


def test_new_players_and_strangers_invitations_are_limited(tmp_path, redis_url):
    limits = {"rate_limit": 6000, "player_limit": 9, "workers": 0, "redis_url": redis_url}
    with Server(tmp_path, **limits) as server, Api(server.url) as api:
        ann, friend, *strangers = (Player.new(api) for _ in range(9))
        assert refused(api.post("/v1/players", json={"handle": "Tenth"})) == (429, "rate_limited")

        def invite(host):
            return host.post("/tables", game="truffles", seats=2, invite=[ann.handle])

        ann.feed_until("started", ann.against(friend)[0].table)
        sent = [[invite(host).status_code for _ in range(11)].count(201) for host in strangers]
        assert sent == [10] * 6 + [0]
        assert {invite(friend).status_code for _ in range(11)} == {201}
        until(lambda: len(ann.tables(status="waiting", limit=100)) == 71)
