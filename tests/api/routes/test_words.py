import itertools
import re

import pytest

from drey.domain.catalog import GAMES
from tests.api.client import ok, play, refused
from tests.api.contract import OPERATIONS, ROOT
from tests.waiting import until


def without_text(told):
    return {name: value for name, value in told.items() if name != "text"}


@pytest.mark.parametrize("game", GAMES)
def test_text_adds_words_to_views_and_events_and_changes_nothing_else(api, game):
    first, second = api.people(game)
    view = first.view(text=True)
    assert without_text(view) == first.view()
    assert len(view["text"]["moves"]) == len(view["legal_moves"]) > 0
    assert second.view(text=True)["text"]["prompt"] == "Waiting for Seat 0."
    events = first.events(text=True)
    assert [*map(without_text, events)] == first.events() == first.events(text=False)
    assert "You go first." in [event["text"] for event in events]
    with first.stream(text=True) as stream:
        assert list(itertools.islice(stream, len(events))) == events
    moved = first.post("moves?text=true", ply=0, move=view["legal_moves"][0])
    assert ok(moved)["text"] == first.view(text=True)["text"]


def test_a_view_with_words_is_not_the_one_that_a_client_has_without(api):
    host = api.create(name="Ann")
    plain = {"If-None-Match": host.get().headers["etag"]}
    assert [host.get("", plain, text=text).status_code for text in (False, True)] == [304, 200]


def test_names_are_kept_as_given_and_shown_so_that_they_can_be_told_apart(api):
    terms = {"game": "nuts", "seats": 5, "name": "Ann", "listed": True, "bot_level": "easy"}
    made = api.post("/v1/tables?text=true", json=terms)
    assert ok(made, 201)["table"]["text"]["prompt"] == "Start when all are here."
    host = api.admitted(made)
    for name in ("Ann ", " ", "Bot 4"):
        host.join(name)
    names = ["Ann (1st seat)", "Ann (2nd seat)", "Nameless (3rd seat)", "Bot 4 (4th seat)"]
    lobby = ok(api.get("/v1/tables?text=true&game=nuts&status=waiting"))["items"]
    (listing,) = (item for item in lobby if item["id"] == host.table)
    assert listing["text"]["names"] == [*names, "The 5th seat"]
    view = ok(host.post("start?text=true", first_seat=0))
    assert view["text"]["names"] == [*names, "Bot 4"]
    assert [seat["name"] for seat in view["seats"]] == ["Ann", "Ann ", " ", "Bot 4", "Bot 4"]


def test_a_card_that_cannot_be_played_comes_with_the_referees_reason(api):
    first, _ = api.people("nuts", seed=1)
    barred = first.view(text=True)["text"]["barred"]
    assert barred
    for each in barred:
        detail = first.post("moves", ply=0, move=each["move"]).json()["detail"]
        assert each["why"].lower() == f"{detail}.".lower()


def test_text_is_a_parameter_of_the_calls_that_have_any_and_takes_true_or_false(api):
    assert refused(api.get("/v1/keys?text=true")) == (400, "invalid_parameter")
    assert "`true` or `false`" in api.create().get(text="please").json()["detail"]
    taking = {
        name
        for name, operation in OPERATIONS.items()
        if "text" in (parameter["name"] for parameter in operation["parameters"])
    }
    assert {"make_move", "rematch", "stream_events", "list_tables"} <= taking
    assert "get_history" not in taking


def test_no_route_makes_a_view_or_an_event_by_itself_and_so_forgets_the_words():
    sources = (ROOT / "api/routes").glob("*.py")
    making = [s.name for s in sources if re.search(r"\b(view_of|seen_by)\(", s.read_text("utf-8"))]
    assert making == ["views.py"]


def test_each_games_rules_come_as_markdown(api):
    for game in GAMES.values():
        rules = api.get(f"/v1/games/{game.id}/rules")
        assert rules.headers["content-type"] == "text/markdown; charset=utf-8"
        assert rules.text.startswith(f"# {game.name}\n")
    missing = api.get("/v1/games/chess/rules")
    assert refused(missing) == (404, "no_such_game")
    assert "nuts, squirrels, truffles" in missing.json()["detail"]


def test_hints_and_reviews_label_their_moves_as_the_view_does(api):
    players = api.people("truffles", hints=True, seed=1)
    view = players[0].view(text=True)
    labels = dict(zip(view["text"]["moves"], view["legal_moves"], strict=True))
    hints = ok(players[0].post("hints?text=true"))["moves"]
    assert {ranked["text"]: ranked["move"] for ranked in hints} == labels
    players = api.people("nuts", options={"goal": 1}, seed=1)
    play(players, 1000)
    ok(players[0].post("review", seat=0), 202)
    until(lambda: players[0].get("review/0").status_code == 200, "the review")
    first = ok(players[0].get("review/0", text=True))["moves"][0]
    then = players[0].view(at=first["version"] - 1, text=True)
    for ranked in (first["played"], first["best"]):
        assert ranked["text"] == then["text"]["moves"][then["legal_moves"].index(ranked["move"])]
