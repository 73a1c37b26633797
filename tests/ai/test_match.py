import re

import pytest

import drey
from drey.domain.catalog import GAMES
from tests.source import ROOT


def test_the_example_in_the_manual_runs():
    [example] = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.S
    )
    found = {}
    exec(example, found)
    assert found["match"].to_move is None


@pytest.mark.parametrize("game", GAMES)
def test_bots_play_a_match_to_a_history_that_verifies(game):
    match = drey.Match(game, 3)
    with pytest.raises(drey.Refusal, match="the history needs one that is finished"):
        match.history()
    while (seat := match.to_move) is not None:
        move = match.bot_move("easy")
        assert move in match.view(seat)["legal_moves"]
        match.play(move)
    assert match.events(0)[-1]["data"]["result"] == match.result
    assert drey.verify(match.history()).verdict == "sound"


def test_a_seed_repeats_the_deal_and_without_one_no_two_are_alike():
    def deal(**seed):
        return drey.Match("nuts", 2, **seed).view(0)["head"]

    assert deal(seed=1) == deal(seed=1)
    assert deal() != deal()


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (lambda match: drey.Match("chess", 2), "no game 'chess'"),
        (lambda match: drey.Match("nuts", 2, options={"gaol": 3}), "unknown field `gaol`"),
        (lambda match: match.play({"type": "castle"}), "not a move of Trüffeln Schnüffeln"),
        (lambda match: match.play({"type": "go_again"}), "placed on an orange leaf"),
        (lambda match: match.view(-1), "`seat` must be from 0 to 1"),
    ],
)
def test_a_mistake_is_refused_in_words_and_changes_nothing(mistake, complaint):
    match = drey.Match("truffles", 2, seed=0)
    before = match.events()
    with pytest.raises(drey.Refusal, match=complaint):
        mistake(match)
    assert match.events() == before
