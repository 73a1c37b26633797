"""A refusal of a word lists the words that would do."""

import subprocess

import pytest

from tests.api.client import refused
from tests.server import DREY

LEVELS = "`easy`, `medium`, `hard`, `master`"


@pytest.mark.parametrize(
    ("change", "code", "listed"),
    [
        ({"bot_level": "Easy"}, "invalid_field", LEVELS),
        ({"Seats": 2}, "unknown_field", "`game`, `seats`, "),
        ({"game": "Nuts"}, "unknown_game", "nuts, squirrels, truffles"),
        ({"options": {"Expert": True}}, "unknown_option", "`expert`"),
        ({"options": {"board": {"Clovers": []}}}, "unknown_option", "`clovers`"),
    ],
    ids=str,
)
def test_in_the_terms_of_a_table(api, change, code, listed):
    answer = api.post("/v1/tables", json={"game": "truffles", "seats": 2} | change)
    assert refused(answer) == (400, code)
    assert listed in answer.json()["detail"]


def test_in_a_query_a_list_and_a_move(api):
    status = api.get("/v1/tables?status=Waiting").json()["detail"]
    assert status.endswith("at `status`; it takes `waiting`, `playing`, `finished`, `abandoned`")
    levels = api.create().post("start", bot_levels=[None, "HARD"]).json()["detail"]
    assert levels.endswith(f"at `$.bot_levels[1]`; it takes {LEVELS}")
    move = api.people()[0].post("moves", ply=0, move={"type": "PlacePig", "oak": 0})
    assert refused(move) == (400, "invalid_field")
    assert "`place_pig`" in move.json()["detail"]


def test_in_an_option_of_the_arena():
    command = [*DREY, "arena", "truffles", "easy", "easy", "--option", "Expert=true"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 2
    assert "`Expert`" in run.stderr
    assert "`expert`" in run.stderr
