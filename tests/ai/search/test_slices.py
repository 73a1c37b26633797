import pytest

from drey.ai.search import slices
from tests.ai.seats import bot_at, moments, seed
from tests.conformance.setups import every_game, setups_of

WORK = {
    "move": lambda local: bot_at(local).choosing("hard", seed()),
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
    local = moments(setups_of(game)[0], 4)[0 if kind == "move" else 1]
    monkeypatch.setattr(slices, "SLICE", 10**9)
    whole, fewest = counted(WORK[kind](local))
    monkeypatch.setattr(slices, "SLICE", 3)
    sliced, pauses = counted(WORK[kind](local))
    assert sliced == whole
    assert pauses > fewest
