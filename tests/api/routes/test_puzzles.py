"""Puzzles and insights."""

import subprocess

import pytest

from drey.domain.puzzles.stock import stock_puzzle
from tests.api.client import Api, new_key, ok, play, refused
from tests.api.players import Player
from tests.server import DREY, Server
from tests.waiting import until

pytestmark = pytest.mark.xdist_group("puzzles")

SHORT_GAME = {"game": "nuts", "options": {"goal": 4}, "seed": 1}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("puzzles"), auto_reviews=True) as running:
        yield running


@pytest.fixture(scope="module")
def api(server):
    with Api(server.url) as client:
        yield client


def answer(caller, puzzle, move, headers=None):
    return caller.post(f"/puzzles/{puzzle['id']}/answers", headers, move=move)


def right_and_wrong(puzzle):
    accepted, legal = stock_puzzle(puzzle["id"]).answer.accepted, puzzle["view"]["legal_moves"]
    return accepted, [move for move in legal if move not in accepted]


@pytest.fixture(scope="module")
def sloppy(api):
    """A player whose one game, unlisted, unrated and played at random, has had its review."""
    ann, rival = Player.new(api), Player.new(api, "Rival")
    seats = ann.against(rival, **SHORT_GAME)
    ok(seats[0].post("chat", text="private talk"))
    play(seats, 10_000)
    until(lambda: ok(ann.get("/me/insights"))["games"], "the review")
    return ann, rival, seats[0]


@pytest.mark.parametrize("game", ["nuts", "squirrels", "truffles"])
def test_a_guest_solves_the_daily_puzzle_which_holds_no_answer(api, game):
    puzzle = ok(api.get("/v1/puzzles/daily", params={"game": game, "text": True}))
    path = f"/v1/puzzles/{puzzle['id']}"
    assert ok(api.get(path, params={"text": True})) == puzzle
    assert (puzzle["game"], puzzle["own"]) == (game, False)
    assert set(puzzle) == {"id", "game", "grade", "own", "view", "events"}
    right, wrong = right_and_wrong(puzzle)
    for move in [*right, wrong[0]]:
        verdict = ok(api.post(f"{path}/answers", json={"move": move}))
        assert (verdict["solved"], verdict["best"] in right) == (move in right, True)
        assert verdict["reason"]


def test_a_players_attempts_are_recorded_once_and_an_illegal_move_is_none(api):
    ann, key = Player.new(api), new_key()
    daily = ok(ann.get("/puzzles/daily", game="truffles"))
    right, wrong = right_and_wrong(daily)
    assert refused(answer(ann, daily, {"type": "place_pig", "oak": 0})) == (409, "illegal_move")
    assert refused(answer(ann, daily, {"type": "fly"})) == (400, "invalid_field")
    assert ok(answer(ann, daily, wrong[0], key)) == ok(answer(ann, daily, wrong[0], key))
    assert refused(answer(ann, daily, right[0], key)) == (422, "idempotency_key_reused")
    assert ok(answer(ann, daily, right[0]))["solved"]
    progress = ok(ann.get("/me/insights", game="truffles"))["puzzles"]
    assert (progress["attempts"], progress["solved"], progress["streak"]) == (2, 1, 1)
    assert progress["daily_solved"] == ["truffles"]
    assert ok(ann.get("/me/insights", game="nuts"))["puzzles"]["attempts"] == 0


def test_a_newcomer_gets_easy_puzzles_of_the_stock_one_after_another(api):
    ann = Player.new(api)
    first = ok(ann.get("/me/puzzles/next", game="nuts"))
    assert (first["game"], first["grade"], first["own"]) == ("nuts", "easy", False)
    ok(answer(ann, first, first["view"]["legal_moves"][0]))
    assert ok(ann.get("/me/puzzles/next", game="nuts"))["id"] != first["id"]
    insights = ok(ann.get("/me/insights"))
    assert (insights["games"], insights["accuracy"], insights["themes"]) == ([], None, [])


def test_what_is_not_there_is_named(api):
    assert refused(api.get("/v1/puzzles/none")) == (404, "no_such_puzzle")
    assert refused(api.get("/v1/puzzles/daily?game=chess")) == (400, "unknown_game")
    assert refused(api.get("/v1/me/insights")) == (401, "token_required")


def test_an_own_mistake_is_a_puzzle_for_its_player_alone_and_tells_nothing_of_its_table(
    api, sloppy
):
    ann, rival, seat = sloppy
    response = ann.get("/me/puzzles/next", game="nuts", text=True)
    puzzle, view = ok(response), ok(response)["view"]
    made = [event for event in seat.events() if event["type"] == "move_made"][view["ply"]]
    then = seat.view(at=made["version"] - 1)
    assert puzzle["own"]
    assert (view["you"], view["state"], view["legal_moves"]) == (
        0,
        then["state"],
        then["legal_moves"],
    )
    sent = response.text + ann.get("/me/insights").text
    for secret in (
        seat.table,
        ann.handle,
        rival.handle,
        "private",
        then["head"],
        then["commitment"],
    ):
        assert secret not in sent

    path = f"/puzzles/{puzzle['id']}"
    assert ok(ann.get(path, text=True)) == puzzle
    assert refused(rival.get(path)) == refused(api.get(f"/v1{path}")) == (404, "no_such_puzzle")
    due = ok(ann.get("/me/insights"))["puzzles"]["due"]
    verdict = ok(answer(ann, puzzle, made["data"]["move"]))
    assert not verdict["solved"]
    assert ok(answer(ann, puzzle, verdict["best"]))["solved"]
    progress = ok(ann.get("/me/insights"))["puzzles"]
    assert (progress["due"], progress["resting"]) == (due - 1, 1)
    assert ok(ann.get("/me/puzzles/next", game="nuts"))["id"] != puzzle["id"]


def test_insights_hold_the_figures_of_the_games_review(api, sloppy):
    ann, _, seat = sloppy
    ok(seat.post("review", seat=0), 202)
    until(lambda: seat.get("review/0").status_code == 200, "the review")
    summary, insights = ok(seat.get("review/0"))["summary"], ok(ann.get("/me/insights"))
    [game] = insights["games"]
    assert (game["accuracy"], game["luck"]) == (summary["accuracy"], summary["luck"])
    assert (game["rated"], insights["pending"]) == (False, 0)
    assert [each["theme"] for each in insights["themes"]] == [t["theme"] for t in summary["themes"]]


def test_any_decision_of_a_finished_game_is_ranked_and_none_of_a_game_in_play(api, sloppy):
    seat = sloppy[2]
    made = [event for event in seat.events() if event["type"] == "move_made"]
    then = seat.view(at=made[4]["version"] - 1, seat=made[4]["data"]["seat"])
    ranked = [each["move"] for each in ok(seat.spectator.get("analysis/4"))["moves"]]
    assert sorted(ranked, key=str) == sorted(then["legal_moves"], key=str)
    assert refused(seat.get(f"analysis/{len(made)}")) == (409, "no_such_decision")
    players = api.people()
    play(players, 3)
    assert refused(players[0].get("analysis/1")) == (409, "wrong_status")


def test_a_second_try_is_reviewed_from_where_it_began_and_adds_nothing_to_insights(api, sloppy):
    ann, _, seat = sloppy
    made = [event["data"] for event in seat.events() if event["type"] == "move_made"]
    ply = [move["ply"] for move in made if move["seat"] == 0][2]
    origin = {"from": {"table": seat.table, "seat": 0, "ply": ply}}
    again = ann.at(ok(ann.post("/tables", **origin), 201)["table"]["id"])
    again.play_out()
    ok(again.post("review", seat=0), 202)
    until(lambda: again.get("review/0").status_code == 200, "the review")
    assert min(move["ply"] for move in ok(again.get("review/0"))["moves"]) >= ply > 0
    ann.comes_to_list([again.table, seat.table], status="finished")
    until(lambda: not ok(ann.get("/me/insights"))["pending"], "the look at it")
    assert len(ok(ann.get("/me/insights"))["games"]) == 1


def test_a_guests_game_is_reviewed_for_the_player_who_claims_it(api):
    guests, ann = api.people(**SHORT_GAME), Player.new(api)
    play(guests, 10_000)
    ok(ann.post(f"/tables/{guests[0].table}/claim", seat_token=guests[0].token))
    until(lambda: ok(ann.get("/me/insights"))["games"], "the review")


def test_a_backup_holds_attempts_own_puzzles_and_insights(server, sloppy, tmp_path):
    def drey(command, redis_url):
        arguments = [command, tmp_path / "backup", "--redis-url", redis_url]
        subprocess.run([*DREY, *arguments], check=True, cwd=tmp_path, capture_output=True)

    ann = sloppy[0]
    daily = ok(ann.get("/puzzles/daily", game="nuts"))
    ok(answer(ann, daily, right_and_wrong(daily)[0][0]))
    drey("export", server.redis_url)
    with Server(tmp_path / "new", key_file=server.key_file, workers=0) as new, Api(new.url) as api:
        drey("import", new.redis_url)
        for path in ("/me/insights", "/me/puzzles/next"):
            assert ok(ann.through(api).get(path)) == ok(ann.get(path))
