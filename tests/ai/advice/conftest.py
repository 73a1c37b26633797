import pytest

from drey.ai.catalog import levels_of
from drey.domain.catalog import GAMES
from tests.ai.seats import capped


@pytest.fixture
def quick_masters(monkeypatch):
    for game in GAMES:
        plans = levels_of(game).plans
        monkeypatch.setitem(plans, "master", capped(plans["master"], 400))
