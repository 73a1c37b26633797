"""Another past that one seat cannot tell from the real one.

Whoever practises may have read the whole history since. So what their seat had not seen is dealt
again: shuffles are reordered and other seats' secret moves are made anew, one change at a time. A
change stands only if the rules, played on from it, show that seat the very same events. This needs
nothing of a game but its `Game` and `Position`.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import TypeVar

from drey.domain.games.dice import Dice
from drey.domain.games.game import AnyGame
from drey.domain.games.position import CHANCE, OVER, Note, Position
from drey.domain.shapes import Move
from drey.domain.table.commands import PastStep, ReplayMove, ReplayShuffle
from drey.domain.terms import Seat

T = TypeVar("T")

_SWAPS_A_PLACE = 3
_WHOLE_SHUFFLES = 3


def redealt(
    game: AnyGame,
    first_seat: Seat,
    steps: Sequence[PastStep],
    seat: Seat,
    seed: bytes,
    has_time: Callable[[], bool] = lambda: True,
) -> list[PastStep]:
    """It works back from the latest step, so if time runs out the oldest secrets stay."""
    past = _Past(game, first_seat, steps, seat, Dice(seed), has_time)
    for index, before in past.latest_first(ReplayShuffle):
        past.reorder(index, before)
    for index, before in past.latest_first(ReplayMove):
        past.choose_again(index, before)
    return past.steps


class _Past:
    def __init__(
        self,
        game: AnyGame,
        first_seat: Seat,
        steps: Sequence[PastStep],
        seat: Seat,
        dice: Dice,
        has_time: Callable[[], bool],
    ) -> None:
        self.steps = list(steps)
        self._game = game
        self._first_seat = first_seat
        self._seat = seat
        self._dice = dice
        self._has_time = has_time
        position = game.setup(first_seat)
        self._seen = [self._play(position, step) for step in steps]
        self._seen_at_last = self._view(position)

    def latest_first(self, kind: type[PastStep]) -> Iterator[tuple[int, Position]]:
        """Each step that the seat did not see whole, with the position before it."""
        position, found = self._game.setup(self._first_seat), []
        for index, step in enumerate(self.steps):
            if isinstance(step, kind) and self._is_secret(position, step):
                found.append((index, position.copy()))
            self._play(position, step)
        return takewhile(lambda _: self._has_time(), reversed(found))

    def reorder(self, index: int, before: Position) -> None:
        """Swaps find the places whose items the seat does not know, and those are then shuffled."""
        size = len(self._order(index))
        unknown: set[int] = set()
        for place in reversed(range(size)):
            order = self._order(index)
            others = self._shuffled(
                [other for other in range(size) if order[other] != order[place]]
            )
            others.sort(key=lambda other: other not in unknown)
            for other in others[:_SWAPS_A_PLACE]:
                if self._move_items(index, before, [place, other], [other, place]):
                    unknown |= {place, other}
                    break
        places = sorted(unknown)
        for _ in range(_WHOLE_SHUFFLES if places else 0):
            if self._move_items(index, before, places, self._shuffled(places)):
                return
        for place in places:  # The seat knows something of them, so not every order fits.
            other = places[self._dice.below(len(places))]
            self._move_items(index, before, [place, other], [other, place])

    def choose_again(self, index: int, before: Position) -> None:
        for step in self._alike(before, self.steps[index]):
            if self._try(index, before, step):
                return

    def _shuffled(self, items: list[T]) -> list[T]:
        return sorted(items, key=lambda _: self._dice.word())

    def _order(self, index: int) -> Sequence[str]:
        step = self.steps[index]
        assert isinstance(step, ReplayShuffle)
        return step.order

    def _move_items(self, index: int, before: Position, to: list[int], of: list[int]) -> bool:
        old = self._order(index)
        order = list(old)
        for place, source in zip(to, of, strict=True):
            order[place] = old[source]
        return self._try(index, before, ReplayShuffle(order))

    def _try(self, index: int, before: Position, step: PastStep) -> bool:
        """Puts `step` in at `index`, if the later steps can be made to show the seat the same."""
        if step == self.steps[index]:
            return True
        if not self._has_time():
            return False
        position, steps = before.copy(), []
        for number, planned in enumerate([step, *self.steps[index + 1 :]], index):
            made = self._adapted(position, planned)
            if made is None or self._play(position, made) != self._seen[number]:
                return False
            steps.append(made)
        if self._view(position) != self._seen_at_last:
            return False
        self.steps[index:] = steps
        return True

    def _adapted(self, position: Position, planned: PastStep) -> PastStep | None:
        """A step like the planned one, in a position that an earlier change has made another."""
        if isinstance(planned, ReplayShuffle):
            return self._refilled(position, planned) if position.to_move == CHANCE else None
        if position.to_move in (CHANCE, OVER):
            return None
        if self._game.code_of(planned.move) in position.legal_moves():
            return planned
        if not self._is_secret(position, planned):
            return None
        return next(self._alike(position, planned), None)

    def _refilled(self, position: Position, shuffle: ReplayShuffle) -> ReplayShuffle:
        """The same order, with the pile's new items in the places of those that it has lost."""
        left = Counter(self._game.item_name(position, item) for item in position.pile())
        new, order = [*(left - Counter(shuffle.order)).elements()], []
        for item in shuffle.order:
            if left[item]:
                left[item] -= 1
                order.append(item)
            elif new:
                order.append(new.pop())
        return ReplayShuffle(order + new)

    def _alike(self, position: Position, step: PastStep) -> Iterator[PastStep]:
        """The legal moves that look like this one from other seats, in a random order."""
        assert isinstance(step, ReplayMove)
        seen = step.move.seen(own=False)
        alike = [move for move in self._game.legal_moves(position) if move.seen(own=False) == seen]
        return map(ReplayMove, self._shuffled(alike))

    def _is_secret(self, position: Position, step: PastStep) -> bool:
        if isinstance(step, ReplayShuffle):
            return True
        return position.to_move != self._seat and not _is_shown_whole(step.move)

    def _play(self, position: Position, step: PastStep) -> object:
        """Takes a step, and gives all that the seat sees of it."""
        game, mover = self._game, position.to_move
        notes: list[Note] = []
        position.notes = notes
        if isinstance(step, ReplayMove):
            seen: object = step.move.seen(own=mover == self._seat)
            position.apply(game.code_of(step.move) or 0)
        else:
            seen = game.pile_name(position), len(step.order)
            items = {game.item_name(position, item): item for item in position.pile()}
            position.settle_listed([items[name] for name in step.order])
        position.notes = None
        facts = game.narrate(position, notes) if notes else ()
        return mover, seen, [fact.seen_by(self._seat) for fact in facts]

    def _view(self, position: Position) -> object:
        if position.to_move != self._seat:
            return None
        return self._game.state(position, self._seat), self._game.legal_moves(position)


def _is_shown_whole(move: Move) -> bool:
    return move.seen(own=False) == move.seen(own=True)
