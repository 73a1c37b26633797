"""Twin tables: the same game with one secret changed, which nobody may notice until they see it."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from drey.domain.games.kit.piles import eyes_of
from drey.domain.games.kit.shapes import Sighting
from drey.domain.record.facts import MoveMade, TableEnded
from drey.domain.record.secret import Secret
from drey.domain.shapes import Fact, Move
from drey.domain.table.local import LocalTable
from drey.domain.terms import Viewer
from drey.kit.conformance.tracing import parting_line
from drey.kit.conformance.trials import Flaw, Trial, play_of


class _Disturbed(Secret):
    """Gives one draw another outcome: two of its items swapped, or all of them mixed again."""

    def __init__(self, value: bytes, draw: int, seed: float) -> None:
        super().__init__(value)
        self._draw, self._seed = draw, seed

    def shuffled(self, draw: int, entropy: Any, items: Any) -> Any:
        order, chooser = super().shuffled(draw, entropy, items), random.Random(self._seed)
        if draw == self._draw and self._seed < 0.5:
            chooser.shuffle(order)
        elif draw == self._draw:
            first, second = chooser.sample(range(len(order)), 2)
            order[first], order[second] = order[second], order[first]
        return order


def check_twin(trial: Trial, moves: list[Move], draws: int, chooser: random.Random) -> None:
    """Cuts `moves` down to those that show a leak, if it finds one."""
    one = trial.table()
    # Draw 0 is for the first seat. Without another, the twin differs in a face-down move.
    secret = _Disturbed(one.secret.value, chooser.randrange(1, draws + 1), chooser.random())
    other, fooled, read = trial.table(secret), [None, *range(trial.seats)], 0
    runs: list[Callable[[], object]] = [trial.table, partial(trial.table, secret)]
    for ply in range(len(moves) + 1):
        for viewer in [*fooled]:
            if _has_seen_a_difference(_facts(one, viewer, read), _facts(other, viewer, read)):
                fooled.remove(viewer)
            elif _sight(one, viewer, read) != _sight(other, viewer, read):
                del moves[ply:]
                who = "a spectator" if viewer is None else f"seat {viewer}"
                line = parting_line(type(play_of(one).rules), runs[0], runs[1], eyes_of(viewer))
                explanation = f"{who} can tell two tables apart by something that they cannot see"
                raise Flaw("leaks nothing", explanation, line)
        if ply == len(moves) or not fooled:
            return
        move, read = moves[ply], len(one.events)
        alike = [m for m in other.legal_moves() if m.seen(own=False) == move.seen(own=False)]
        if not alike:
            return
        twin_move = move if move in alike and chooser.random() < 0.8 else chooser.choice(alike)
        runs = [partial(one.copy().play, move), partial(other.copy().play, twin_move)]
        one.play(move)
        other.play(twin_move)


def _facts(local: LocalTable, viewer: Viewer, after: int) -> list[Fact]:
    facts = [event.data for event in local.seen_by(viewer, after)]
    return [replace(f, signature=UNSET) if isinstance(f, TableEnded) else f for f in facts]


def _sight(local: LocalTable, viewer: Viewer, after: int) -> object:
    view = local.view(viewer)
    return _facts(local, viewer, after), view.state, view.to_move, view.legal_moves


def _has_seen_a_difference(mine: Sequence[Fact], theirs: Sequence[Fact]) -> bool:
    """Whether the first difference is in faces that the viewer is shown, or in their own move."""
    for one, other in zip(mine, theirs, strict=False):
        if one != other:
            if isinstance(one, Sighting) and isinstance(other, Sighting):
                return one.faces != other.faces
            return isinstance(one, MoveMade)
    return False
