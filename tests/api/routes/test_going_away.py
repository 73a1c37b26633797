import time

import drey
from tests.api.client import Api, ok, refused
from tests.server import Server
from tests.waiting import until


def moves_by(caller, seat):
    made = (event["data"] for event in caller.events() if event["type"] == "move_made")
    return [data["by"] for data in made if data["seat"] == seat]


def test_a_bot_minds_a_seat_until_its_player_returns(api):
    first, second = api.people()
    seat = ok(first.post("leave"))["seats"][0]
    assert (seat["controller"], seat["away"]) == ("bot", True)
    view = second.my_turn()
    assert moves_by(second, 0) == ["bot"]
    assert ok(first.post("return"))["seats"][0]["controller"] == "human"
    ok(second.move(view))
    ok(first.move(first.my_turn()))
    assert moves_by(second, 0) == ["bot", "human"]


def test_a_deadline_is_shown_and_after_three_missed_turns_a_bot_keeps_the_seat(api):
    host = api.create(name="Dozy", turn_seconds=1)
    view = ok(host.post("start", first_seat=0))
    assert view["deadline"] == view["updated_at"] + 1000
    with host.stream() as events:
        kinds = [event["type"] for event in events]
    assert kinds[-1] == "table_ended"
    assert kinds.count("turn_timed_out") == 3
    assert kinds.count("seat_handed_over") == 1
    authors = moves_by(host, 0)
    assert (authors[0], authors[-1]) == ("timeout", "bot")


def test_abandoning_takes_the_host_before_the_start_and_everyone_after(api):
    host = api.create(name="Host")
    assert refused(host.join("Guest").post("abandon")) == (403, "not_host")
    assert ok(host.post("abandon"))["ending"] == "host"
    first, second = api.people()
    asked = ok(second.post("abandon"))
    assert (asked["status"], asked["seats"][1]["wants_to_abandon"]) == ("playing", True)
    assert ok(first.post("abandon"))["status"] == "abandoned"
    assert host.get("history").is_success
    assert first.get("history").is_success


def test_an_idle_table_is_abandoned_and_its_stream_is_told(tmp_path):
    with Server(tmp_path, idle_days=1 / 86400) as server, Api(server.url) as api:
        host = api.create()
        with host.stream() as events:
            *_, last = events
        assert (last["type"], last["data"]["reason"]) == ("table_ended", "idle")
        assert last["data"]["secret"] in host.get("history").text


def test_a_wish_to_abandon_can_be_withdrawn_and_a_leaving_does_not_grant_it(api):
    first, second = api.people()
    ok(second.post("abandon"))
    assert ok(second.post("play-on"))["seats"][1]["wants_to_abandon"] is False
    assert ok(first.post("abandon"))["status"] == "playing"
    assert ok(second.post("leave"))["status"] == "playing"
    assert ok(first.post("abandon"))["ending"] == "agreed"
    assert drey.verify(first.get("history").content).verdict == "sound"


def test_resigning_ends_a_game_of_two_and_may_be_repeated(api):
    first, second = api.people()
    view = ok(first.post("resign"))
    assert (view["ending"], view["result"]["winners"]) == ("resigned", [1])
    assert ok(first.post("resign")) == view
    assert refused(second.post("resign")) == (409, "wrong_status")
    assert drey.verify(first.get("history").content).verdict == "sound"


def test_the_others_can_call_a_clock_on_the_person_to_move(api):
    first, second = api.people()
    assert refused(first.post("clock")) == (409, "clock_not_allowed")
    assert refused(second.post("clock", seconds=29)) == (400, "invalid_field")
    view = ok(second.post("clock", seconds=45))
    assert view["deadline"] == view["updated_at"] + 45_000
    assert ok(second.post("clock", seconds=30)) == view
    assert ok(first.move())["deadline"] is None


def test_the_host_can_free_a_seat_and_its_token_ends(api):
    host = api.create(name="Host")
    stranger = host.join("Stranger")
    assert refused(stranger.post("unseat", seat=0)) == (403, "not_host")
    assert ok(host.post("unseat", seat=1))["seats"][1]["controller"] == "empty"
    assert refused(stranger.get()) == (401, "token_revoked")
    assert host.join("Friend").view()["you"] == 1
    ok(host.post("start"))
    assert refused(host.post("unseat", seat=1)) == (409, "wrong_status")


def test_those_seated_can_start_once_the_host_has_left(api):
    host = api.create(name="Host", listed=True)
    guest = host.join("Guest")
    assert refused(guest.post("start")) == (403, "not_host")
    assert ok(guest.get("seats"))["may_start_at"] == guest.view()["updated_at"] + 300_000
    left = ok(host.post("leave"))
    assert ok(guest.get("seats"))["may_start_at"] == left["updated_at"]
    assert ok(guest.spectator.get("seats"))["may_start_at"] is None
    assert ok(guest.post("start"))["status"] == "playing"


def test_a_move_still_counts_after_the_server_was_away_past_its_deadline(tmp_path):
    with Server(tmp_path, workers=0) as server, Api(server.url) as api:
        first, _ = api.people(turn_seconds=5)
        before = first.get()
        view = before.json()
        server.stop()
        until(lambda: time.time() * 1000 > view["deadline"], "the deadline")
        server.start()
        after = ok(first.get(headers={"If-None-Match": before.headers["etag"]}))
        assert after["deadline"] > view["deadline"] + 1500
        assert first.view(at=view["version"]) == view
        assert ok(first.move(view))["ply"] == 1
