"""The client checks every answer and event of these games against the committed document."""

import pytest

from drey.domain.catalog import GAMES
from tests.api.client import ok

QUICK = {"nuts": {"goal": 4}, "squirrels": {"shorter_fall": True}}
EXTREMES = [(id, seats) for id, game in GAMES.items() for seats in (game.min_seats, game.max_seats)]


def check_ending(caller, view, heard):
    assert view["status"] == "finished"
    assert len(view["result"]["scores"]) == len(view["seats"])
    assert [event["version"] for event in heard] == list(range(1, view["version"] + 1))
    assert (heard[-1]["type"], heard[-1]["hash"]) == ("table_ended", view["head"])
    assert heard == caller.events()
    assert not any("fallback" in event["data"] for event in heard)


@pytest.mark.parametrize(("game", "seats"), EXTREMES)
def test_bots_alone_finish_a_game(api, game, seats):
    host = api.create(game, seats, options=QUICK.get(game, {}), seed=seats)
    with host.stream() as events:
        ok(host.post("start"))
        heard = list(events)
    check_ending(host, host.view(), heard)


@pytest.mark.parametrize(("game", "seats"), EXTREMES)
def test_a_client_that_knows_no_rules_finishes_a_game_against_bots(api, game, seats):
    player = api.create(game, seats, name="Blind", options=QUICK.get(game, {}), seed=seats)
    ok(player.post("start"))
    view = player.play_out()
    with player.stream() as events:
        check_ending(player, view, list(events))
