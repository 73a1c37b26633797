"""Planning a turn of Sneaky Squirrels: steps and burials, up to a card that is not known."""

from collections.abc import Hashable, Iterator, Sequence

from drey.ai.coach import Coach, Moves, Reason
from drey.ai.games.squirrels.reasons import reasons
from drey.ai.games.squirrels.v1.imagined import ImaginedPark
from drey.ai.games.squirrels.v1.knowledge import ParkKnowledge
from drey.domain.games.bits import holds
from drey.domain.games.squirrels import codes, rules
from drey.domain.games.squirrels.codes import coded, target_of, verb_of
from drey.domain.games.squirrels.grid import NOWHERE


class ParkCoach(Coach[ParkKnowledge, ImaginedPark]):
    breadth = 48
    chance = "What lay buried, and where your rivals dug,"

    def scale(self) -> str:
        return "Points are your chance in 100 of surviving the winter."

    def may_reveal(self, position: ImaginedPark, move: int) -> bool:
        if verb_of(move) == codes.DIG:
            return not holds(position.caches[position.to_move], target_of(move))
        return verb_of(move) == codes.FORAGE

    def onward(self, position: ImaginedPark) -> list[int]:
        """A bot never steps straight back, but that can be the best way on from a false step."""
        moves = list(self.tactics.candidates(position))
        if position.phase == rules.ACTING and position.came_from != NOWHERE:
            back = coded(codes.STEP, position.came_from)
            if position.moves_left > 0 and back not in moves:
                moves.append(back)
        return sorted(moves, key=lambda move: verb_of(move) == codes.STEP)

    def key(self, position: ImaginedPark, move: int) -> Hashable:
        squirrel = position.mover()
        left = None if move == codes.END_TURN else (position.moves_left, position.actions_left)
        return squirrel.cell, squirrel.hand, tuple(position.buried), left, move

    def has_won(self, position: ImaginedPark) -> bool:
        return position.has_won(self.knowledge.seat)

    def reasons(
        self, worlds: Sequence[ImaginedPark], better: Moves, worse: Moves
    ) -> Iterator[Reason]:
        return reasons(self.knowledge.game, worlds, better, worse)


COACH = ParkCoach
