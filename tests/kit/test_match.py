import re

import numpy as np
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
        (lambda match: drey.Match(None, 2), "no game None"),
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


def test_events_go_on_after_a_version_and_come_in_words_if_asked():
    match = drey.Match("truffles", 2, seed=0, first_seat=0)
    version = match.view()["version"]
    assert match.view(0, text=True)["text"]["moves"][0] == "Start by the top left oak"
    match.play(match.legal_moves()[0])
    assert match.events(1, after=version) == match.events(1)[version:]
    told = [event["text"] for event in match.events(1, after=version, text=True)]
    assert told == ["Seat 0 starts by the top left oak."]
    with pytest.raises(ValueError, match="from 0"):
        match.events(after=-1)


def test_numpys_integers_are_as_good_as_pythons():
    def play(n):
        match = drey.Match("nuts", n(2), options={"goal": n(3)}, seed=n(7), first_seat=n(1))
        other = drey.Match("truffles", n(2), seed=n(7))
        other.play({"type": "place_pig", "oak": n(2)})
        return match.view(n(1)), other.events(n(0), after=n(3))

    assert play(np.int64) == play(np.uint8) == play(int)
