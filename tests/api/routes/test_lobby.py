import jsonschema_rs
import pytest

from drey.domain.catalog import GAMES
from tests.api.client import abandon, ok, play, refused
from tests.api.players import Player


def lobby(api, **query):
    page = ok(api.get("/v1/tables", params=query))
    while True:
        yield from page["items"]
        if page["next"] is None:
            return
        page = ok(api.get("/v1/tables", params=query | {"cursor": page["next"]}))


def test_each_game_comes_with_credit_and_a_schema_whose_defaults_make_a_table(api):
    games = ok(api.get("/v1/games"))["items"]
    assert [game["id"] for game in games] == list(GAMES)
    for game in games:
        assert game["credit"] == GAMES[game["id"]].credit
        defaults = {name: part["default"] for name, part in game["options"]["properties"].items()}
        spelled = api.create(game["id"], game["min_seats"], options=defaults).view()["options"]
        assert spelled == api.create(game["id"], game["min_seats"]).view()["options"]
        jsonschema_rs.validate(game["options"], spelled)
        assert not jsonschema_rs.is_valid(game["options"], {"turbo": True})


def test_the_lobby_pages_through_listed_tables_only(api):
    listed = {api.create(listed=True).table for _ in range(7)}
    hidden = api.create().table
    items = list(lobby(api, limit=3))
    ids = [item["id"] for item in items]
    assert listed <= set(ids)
    assert hidden not in ids
    assert len(ids) == len(set(ids))
    assert items == sorted(items, key=lambda item: -item["created_at"])


def test_the_lobby_filters_by_game_and_status(api):
    waiting = api.create("nuts", listed=True).table
    playing = api.people("nuts", listed=True)[0].table
    other = api.people("truffles", listed=True)[0].table

    def found(**query):
        return {item["id"] for item in lobby(api, **query)} & {waiting, playing, other}

    assert found(game="nuts") == {waiting, playing}
    assert found(status="playing") == {playing, other}
    assert found(game="nuts", status="waiting") == {waiting}
    assert refused(api.get("/v1/tables?game=chess")) == (400, "unknown_game")
    for query in ("status=lost", "cursor=nonsense", "limit=0"):
        assert refused(api.get(f"/v1/tables?{query}")) == (400, "invalid_parameter")


def test_seats_the_first_seat_and_levels_can_be_chosen(api):
    host = api.create(seats=4, bot_level="medium")
    assert (host.view()["you"], host.view()["host"]) == (None, True)
    guest = host.join("Ada", seat=2, entropy="mine")
    assert refused(host.spectator.post("seats", name="Bo", seat=2)) == (409, "seat_taken")
    assert refused(host.spectator.post("seats", name="Bo", seat=4)) == (409, "no_such_seat")
    assert refused(guest.post("start")) == (403, "not_host")
    view = ok(host.post("start", first_seat=2, bot_levels=["easy", None, None, "hard"]))
    assert view["to_move"] == 2
    assert [(seat["controller"], seat["level"]) for seat in view["seats"]] == [
        ("bot", "easy"),
        ("bot", "medium"),
        ("human", "medium"),
        ("bot", "hard"),
    ]
    assert refused(host.post("start")) == (409, "wrong_status")


@pytest.mark.parametrize("seed", [7, "seven", 0])
def test_a_seed_repeats_the_shuffles_and_everyone_is_told(api, seed):
    def story(**terms):
        players = api.people("nuts", **terms)
        play(players, 5)
        view = players[0].view()
        assert players[0].spectator.view()["seeded"] == bool(terms)
        abandon(players)
        return view["state"], view["commitment"]

    assert story(seed=seed) == story(seed=seed) != story()


def test_an_item_is_the_same_with_text_but_for_its_words(api):
    ann, bob = Player.new(api), Player.new(api)
    table = ann.create(listed=True, rated=True, turn_seconds=600, invite=[bob.handle]).table

    def item(**query):
        items = ok(api.get("/v1/tables", params={"status": "waiting", **query}))["items"]
        return next(each for each in items if each["id"] == table)

    plain, told = item(), item(text=True)
    assert (plain["rated"], plain["seats"][1]["invited"]) == (True, bob.handle)
    assert told.pop("text")["names"][0] == ann.handle
    assert told == plain
