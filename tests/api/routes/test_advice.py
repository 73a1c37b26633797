import pytest

from drey.domain.catalog import GAMES
from tests.api.client import new_key, ok, play, refused
from tests.waiting import until


def reviewed(api, location):
    until(lambda: api.get(location).status_code != 202, "the review")
    return ok(api.get(location))


@pytest.mark.parametrize("game", GAMES)
def test_a_lone_player_gets_every_legal_move_ranked_and_everyone_is_told(api, game):
    player = api.create(game, name="Ada")
    ok(player.post("start", first_seat=0))
    view, key = player.my_turn(), new_key()
    hints = ok(player.post("hints", key))
    values = [hint["value"] for hint in hints["moves"]]
    assert hints["ply"] == view["ply"]
    assert sorted(str(hint["move"]) for hint in hints["moves"]) == sorted(
        map(str, view["legal_moves"])
    )
    assert values == sorted(values, reverse=True)
    assert player.spectator.events()[-1]["type"] == "hint_asked"
    ok(player.post("moves", ply=hints["ply"], move=hints["moves"][0]["move"]))
    assert ok(player.post("hints", key)) == hints


def test_the_view_tells_the_setting_from_the_callers_right(api):
    def told(caller):
        view = caller.view()
        return view["hints"], view["may_ask_hints"]

    alone, allowed = api.create(name="Me"), api.people(hints=True)[0]
    assert (told(alone), told(alone.spectator)) == ((False, True), (False, False))
    assert (told(allowed), told(allowed.spectator)) == ((True, True), (True, False))
    assert told(api.people()[0]) == (False, False)


def test_among_people_hints_must_have_been_allowed_and_are_for_the_seat_to_move(api):
    assert refused(api.people()[0].post("hints")) == (403, "hints_not_allowed")
    first, second = api.people(hints=True)
    assert refused(second.post("hints")) == (409, "not_your_turn")
    assert ok(first.post("hints"))["moves"]


def test_anyone_can_have_a_finished_game_reviewed(api):
    players = api.people("nuts", seed=1, options={"goal": 3})
    spectator, key = players[0].spectator, new_key()
    assert refused(spectator.post("review", seat=1)) == (409, "wrong_status")
    assert play(players, 10_000)["status"] == "finished"
    assert refused(spectator.get("review/1")) == (404, "no_such_review")
    assert refused(spectator.post("review", seat=2)) == (409, "no_such_seat")
    asked = spectator.post("review", key, seat=1)
    assert ok(asked, 202) == ok(spectator.post("review", key, seat=1), 202)
    assert refused(spectator.post("review", key, seat=0)) == (422, "idempotency_key_reused")
    review = reviewed(api, asked.headers["location"])
    assert review["seat"] == 1
    assert review["moves"]
    for item in review["moves"]:
        before = players[1].view(at=item["version"] - 1)
        assert before["ply"] == item["ply"]
        assert item["played"]["move"] in before["legal_moves"]
        assert item["best"]["move"] in before["legal_moves"]
