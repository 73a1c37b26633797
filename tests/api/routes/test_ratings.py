"""No way of gaming a rating ends higher than honest play does."""

import json
import time

from drey.domain.ratings.model import FIRST_RATING
from tests.api.client import ok
from tests.api.players import Player
from tests.domain.ratings.results import after, result
from tests.waiting import until


def rating(player, games, game="truffles"):
    def once_rated():
        found = ok(player.get("/me"))["ratings"].get(game)
        return found and found["games"] == games and found

    return until(once_rated, f"{games} rated games")


def line_of(player, cursor=None):
    page = ok(
        player.get("/games/truffles/leaderboard", limit=100, **{"cursor": cursor} if cursor else {})
    )
    own = (item for item in page["items"] if item["handle"] == player.handle)
    return next(own, None) or line_of(player, page["next"])


def throw(winner, loser, *, moves_first):
    host = winner.create(invite=[loser.handle], rated=True, turn_seconds=600)
    guest = loser.sit(host.table)
    view = ok(host.post("start"))
    while moves_first and view["to_move"] == 0:
        view = ok(host.move(view))
    if moves_first:
        ok(guest.move())
    ok(guest.post("resign"))


def cup_table(ann, bo):
    terms = {"name": "Cup", "game": "truffles", "seats": 2, "rounds": 1, "turn_seconds": 600}
    cup = f"/tournaments/{ok(ann.post('/tournaments', **terms, rated=True), 201)['id']}"
    for player in (ann, bo):
        ok(player.post(f"{cup}/entries"))
    ok(ann.post(f"{cup}/start"))
    return cup, until(lambda: ann.tables(status="playing"), "the cup's table")[0]


def test_an_entrant_who_never_moves_gives_the_point_and_no_rating(api):
    ann, bo = Player.new(api), Player.new(api, "Bo")
    cup, table = cup_table(ann, bo)
    ok(bo.at(table).post("leave"))
    until(lambda: ok(ann.get(cup))["status"] == "finished", "the tournament's end")
    assert [(s["handle"], s["points"]) for s in ok(ann.get(cup))["standings"]] == [
        (ann.handle, 1),
        (bo.handle, 0),
    ]
    assert rating(ann, 1)["rating"] == FIRST_RATING > rating(bo, 1)["rating"]


def test_fresh_handles_that_resign_give_no_place_and_at_once_no_points(api):
    ann, ring = Player.new(api), [Player.new(api, "Fresh") for _ in range(4)]
    for loser in ring * 2:
        throw(ann, loser, moves_first=False)
    assert rating(ann, 8)["rating"] == FIRST_RATING
    for loser in ring * 4:
        throw(ann, loser, moves_first=True)
    hard = ok(ann.get("/games/truffles/leaderboard"))["levels"]["hard"]
    assert FIRST_RATING < rating(ann, 24)["rating"] <= hard
    assert line_of(ann).items() >= {"place": None, "provisional": True}.items()


def test_a_loss_that_is_left_open_comes_in_time_whatever_is_said_at_the_table(api):
    ann, honest = Player.new(api), Player.new(api, "Bo")
    tables = [player.create(rated=True, start="now") for player in (ann, honest)]
    for table in tables:
        ok(table.move(table.my_turn()))
    deadline = tables[0].my_turn()["deadline"]
    assert ok(tables[0].post("chat", text="Back soon"))["deadline"] == deadline
    assert deadline <= (time.time() + 3600) * 1000
    timed = ann.create(rated=True, start="now", turn_seconds=1)
    timed.post("chat", text="Back soon")
    ended = timed.wait_for(lambda view: view["ending"])
    assert ended["seats"][0]["resignation"] == "timeout"
    ok(tables[1].post("resign"))
    assert rating(ann, 1)["rating"] == rating(honest, 1)["rating"] < FIRST_RATING


def test_resigning_on_seeing_the_deal_is_a_loss_to_the_bots_that_were_there(api):
    ann = Player.new(api)
    table = ann.create(rated=True, start="now")
    ok(table.post("resign"))
    bot = json.loads(ok(table.get("proof"))["closed"]["entry"])["rated"][1]
    assert bot["bot_version"] == 2
    assert rating(ann, 1)["rating"] == after(result("easy", "ann"))["ann"].rating
