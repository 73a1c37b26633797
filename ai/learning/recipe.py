"""How one game is trained: `RECIPE` in the `recipe` module of its newest version's folder."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from drey.ai.learning.judge import Judge
from drey.ai.learning.net import Net
from drey.ai.search.tactics import Tactics


class Recipe(NamedTuple):
    judge: Callable[[Net, Net], Judge]
    tactics: Callable[[Judge], Tactics]
    tables: Sequence[tuple[int, Mapping[str, Any]]]
    """The seat counts and options to practise at. One that is listed twice gets twice the games."""
    generations: int
    games: int
    """In each generation."""
    lessons: float
    """The share of choices at which every candidate is tried."""
    lookahead: int
    """For how many turns a candidate is played on before it is valued. 0 plays the game out."""
    warmth: float
    """The loss of reward that makes a move e times less likely to be played on impulse."""
    rivalry: float = 0.0
    value_units: int = 16
    prior_units: int = 8
    """Like `value_units`, at most 16."""
