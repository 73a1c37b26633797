import json

import pytest

import drey
from drey.domain.catalog import GAMES
from tests.api.client import abandon, new_key, ok, play, refused
from tests.api.players import Player


def played(api, game="truffles", moves=12, **terms):
    """A table that is over, its last decision, and the view in which that was made."""
    players = api.people(game, **terms)
    seat = play(players, moves)["to_move"]
    view = players[seat].view()
    play(players, 1)
    abandon(players)
    return players[seat], {"table": view["id"], "seat": seat, "ply": view["ply"]}, view


def practise(api, start, headers=None, **more):
    return api.post("/v1/tables", json={"from": start, **more}, headers=headers)


@pytest.mark.parametrize("game", GAMES)
def test_a_decision_is_tried_again_against_bots_and_its_history_verifies(api, game):
    old, start, then = played(api, game)
    me = api.admitted(practise(api, start, bot_level="easy"))
    view = me.view()
    same = ("you", "ply", "to_move", "first_seat", "options", "state", "legal_moves")
    assert [view[key] for key in same] == [then[key] for key in same]
    assert (view["status"], view["practice"], then["practice"]) == ("playing", True, False)
    assert [seat["controller"] for seat in view["seats"]].count("human") == 1
    assert view["origin"] == {"head": old.view()["head"], "seat": start["seat"], "ply": view["ply"]}
    for _ in range(4):  # Whole turns: one of nuts can take over a dozen decisions.
        while view["legal_moves"]:
            view = ok(me.move(view))
        view = me.my_turn()
    me.post("resign")
    history = me.get("history").content
    report = drey.verify(history, bots=True)
    assert (report.verdict, report.table.origin.ply) == ("sound", then["ply"])
    assert report.bots.proved == report.table.bot_moves > 0
    sent = history.decode() + json.dumps([me.view(text=True), me.events(text=True)])
    assert start["table"] not in sent
    assert "Seat 0" not in sent


def test_a_player_finds_it_in_their_lists_and_a_public_origin_is_named(api):
    _, start, _ = played(api, listed=True, bot_levels=["hard", "hard"])
    ann, key = Player.new(api), new_key()
    first, repeat = (ok(ann.post("/tables", key, **{"from": start}), 201) for _ in range(2))
    assert first == repeat
    view = first["table"]
    assert (view["origin"]["table"], view["listed"], view["rated"]) == (
        start["table"],
        False,
        False,
    )
    assert [seat["level"] for seat in view["seats"]] == ["hard", "hard"]
    assert ann.feed_until("your_turn", view["id"])[-1]["view"]["ply"] == start["ply"]
    ann.comes_to_list([view["id"]])
    ok(ann.at(view["id"]).move())
    ok(ann.at(view["id"]).post("resign"))
    assert ok(practise(api, start | {"table": view["id"]}), 201)["table"]["ply"] == start["ply"]
    assert ok(ann.at(view["id"]).post("rematch"), 201)["table"]["practice"] is False


def test_nothing_is_practised_but_a_real_decision_of_a_table_that_is_over(api):
    _, start, _ = played(api, moves=2)
    live = api.people()
    play(live, 3)
    answers = [
        practise(api, {"table": live[0].table, "seat": s, "ply": p})
        for s in (0, 1)
        for p in (0, 99)
    ]
    assert {(*refused(each), each.json()["detail"]) for each in answers} == {
        (409, "wrong_status", answers[0].json()["detail"])
    }
    assert refused(practise(api, start | {"table": "none"})) == (404, "no_such_table")
    assert refused(practise(api, start | {"seat": 5})) == (409, "no_such_seat")
    assert refused(practise(api, start | {"seat": 1 - start["seat"]})) == (409, "no_such_decision")
    assert refused(practise(api, start | {"ply": 3})) == (409, "no_such_decision")
    for more in ({"rated": True}, {"listed": True}, {"seed": 1}, {"game": "nuts"}, {"name": None}):
        assert refused(practise(api, start, **more)) == (400, "invalid_field")
