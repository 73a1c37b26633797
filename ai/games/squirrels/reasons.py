"""Why one move of Sneaky Squirrels beats another."""

from collections.abc import Iterator

from drey.ai.games.squirrels.v1.imagined import ImaginedPark
from drey.ai.games.squirrels.v1.instincts import LAST_ROUND, TREAT, UNTOUCHED
from drey.ai.reason import Reason
from drey.domain.games.bits import NOTHING, holds, nth, only, size_of
from drey.domain.games.squirrels import codes, rules
from drey.domain.games.squirrels.codes import target_of, verb_of
from drey.domain.games.squirrels.facts import ParkCell
from drey.domain.games.squirrels.game import Squirrels
from drey.domain.games.squirrels.grid import column_of, row_of
from drey.domain.games.squirrels.pieces import ENOUGH
from drey.domain.games.squirrels.words import called
from drey.domain.voice import a

_HANDS_ARE_LOST = "Hands are lost when fall ends"


def reasons(game: Squirrels, park: ImaginedPark, played: int, better: int) -> Iterator[Reason]:
    coach = _Coach(game, park, played, better)
    if park.phase == rules.BURYING:
        yield from coach.of_burying()
    elif park.phase == rules.DISCARDING:
        yield from coach.of_discarding()
    elif park.phase == rules.ACTING:
        yield from coach.of_eating() if park.winter else coach.of_gathering()
        yield from coach.of_robbing_and_guarding()


class _Coach:
    def __init__(self, game: Squirrels, park: ImaginedPark, played: int, better: int) -> None:
        self._game, self._park, self._played, self._better = game, park, played, better
        self._worth = park.instincts.worth
        self._own = park.caches[park.to_move]

    def of_burying(self) -> Iterator[Reason]:
        park, buried, kept = self._park, target_of(self._played), target_of(self._better)
        gain = self._worth[kept] - self._worth[buried]
        if gain > 0 and park.rounds_left() == 0:
            text = f"You buried {self._card(buried)} while you held {self._card(kept)}."
            yield Reason(f"{text} {_HANDS_ARE_LOST}.", is_plain=park.actions_left == 0)
        elif gain > 0:
            yield Reason(f"You held {self._card(kept)}, and only what is buried can be eaten.")
        elif self._worth[buried] >= TREAT:
            yield Reason(f"Rivals had time to dig up {self._card(buried)}. In hand it was safe.")

    def of_discarding(self) -> Iterator[Reason]:
        thrown, spare = (
            max(codes.cards_of(target_of(move)), key=lambda card: self._worth[card])
            for move in (self._played, self._better)
        )
        if self._worth[thrown] > self._worth[spare]:
            text = f"You threw away {self._card(thrown)}, and kept something poorer."
            yield Reason(text, is_plain=self._worth[thrown] >= TREAT)

    def of_gathering(self) -> Iterator[Reason]:
        park = self._park
        best = park.instincts.best_in(park.mover().hand)
        if park.rounds_left() == 0 and park.actions_left > 0 and self._worth[best] >= TREAT:
            if verb_of(self._played) != codes.DIG:
                text = f"{_HANDS_ARE_LOST}, and you still had {self._card(best)} to bury."
                yield Reason(text, is_plain=self._played == codes.END_TURN)
        elif verb_of(self._better) == codes.FORAGE and self._worth[best] < TREAT:
            yield Reason(
                f"You held nothing better than {self._card(best)}, and foraging shows two cards."
            )

    def of_eating(self) -> Iterator[Reason]:
        park, played = self._park, self._played
        if verb_of(played) == codes.DIG and holds(self._own, target_of(played)):
            eaten = park.worth_at(target_of(played))
            if eaten == 0:
                yield Reason(f"You had buried {self._cache(target_of(played))} yourself.", True)
        else:
            eaten = 0
        cells = self._own & self._diggable(self._better) & ~self._diggable(played)
        cell = max(_members(cells), key=park.worth_at, default=None)
        if cell is not None and park.worth_at(cell) > eaten:
            is_enough = park.mover().nutrition + park.worth_at(cell) >= ENOUGH
            use = "It was enough to survive on" if is_enough else "Nobody had dug there since"
            yield Reason(f"You had buried {self._cache(cell)}. {use}.", is_plain=is_enough)

    def of_robbing_and_guarding(self) -> Iterator[Reason]:
        park, played, better = self._park, self._played, self._better
        cells = self._diggable(better) & ~self._diggable(played) & ~self._own
        for cell in _members(cells & park.grounds[LAST_ROUND]):
            yield Reason(
                f"A rival had buried a card at {_called(cell)} in the last round of fall, "
                "when the best food goes in."
            )
        if verb_of(better) in (codes.STEP, codes.END):
            cell = park.mover().cell if better == codes.END_TURN else target_of(better)
            if holds(self._own, cell) and park.worth_at(cell) >= TREAT:
                yield Reason(f"You had {self._cache(cell)}, and nobody digs under a squirrel.")
        if verb_of(played) == codes.DIG:
            cell = target_of(played)
            if not park.winter and holds(self._own, cell):
                yield Reason(f"You already knew of {self._cache(cell)}.")
            elif park.winter and holds(park.grounds[UNTOUCHED], cell):
                yield Reason(f"Nobody had buried anything at {_called(cell)}, so it was a gamble.")

    def _diggable(self, move: int) -> int:
        """The cells at which the turn's next dig can come, after this move or by it."""
        park, cell = self._park, target_of(move)
        if verb_of(move) == codes.DIG:
            return only(cell)
        if verb_of(move) != codes.STEP or park.actions_left == 0:
            return NOTHING
        onward = park.grid.beside(cell) & park.open_cells() if park.moves_left > 1 else NOTHING
        ahead = park.copy()
        ahead.apply(move)
        cells = NOTHING
        for spot in _members(only(cell) | onward):
            cells |= ahead.diggable_from(spot)
        return cells

    def _card(self, card: int) -> str:
        return a(self._game.food[card].name)

    def _cache(self, cell: int) -> str:
        return f"{self._card(self._park.buried[cell])} at {_called(cell)}"


def _members(cells: int) -> list[int]:
    return [nth(cells, index) for index in range(size_of(cells))]


def _called(cell: int) -> str:
    return called(ParkCell(row_of(cell), column_of(cell)))
