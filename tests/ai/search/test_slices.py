import pytest

from drey.ai.advice import appraisal
from drey.ai.advice.hints import ranking
from drey.ai.advice.review import reviewing
from drey.ai.search import slices
from tests.ai.seats import bot_at, moments, seed
from tests.conformance.setups import every_game, setups_of

WORK = {
    "move": lambda local: bot_at(local).choosing("hard", seed()),
    "hint": lambda local: ranking(bot_at(local), seed()),
    "review": lambda local: reviewing(local.seen_by(0), 0),
}


def counted(work):
    pauses = 0
    try:
        while True:
            next(work)
            pauses += 1
    except StopIteration as end:
        return end.value, pauses


@every_game
@pytest.mark.parametrize("kind", WORK)
def test_work_comes_out_the_same_however_it_is_sliced(game, kind, monkeypatch):
    monkeypatch.setattr(appraisal, "IS_COMPILED", False)
    monkeypatch.setattr(appraisal, "_MOST_UNCOMPILED", 60)
    local = moments(setups_of(game)[0], 4)[0 if kind == "move" else 1]
    monkeypatch.setattr(slices, "SLICE", 10**9)
    whole, fewest = counted(WORK[kind](local))
    monkeypatch.setattr(slices, "SLICE", 3)
    sliced, pauses = counted(WORK[kind](local))
    assert sliced == whole
    assert pauses > fewest
