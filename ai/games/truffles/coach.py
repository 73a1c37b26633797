"""Planning a turn of Trüffeln Schnüffeln: a run of lifts whose tiles are known."""

from collections.abc import Hashable, Iterator, Sequence

from drey.ai.coach import Coach, Moves, Reason
from drey.ai.games.truffles.reasons import reasons
from drey.ai.games.truffles.v1.knowledge import ForestKnowledge
from drey.ai.games.truffles.v1.worlds import ForestWorlds, ImaginedForest
from drey.domain.games.bits import all_below, holds
from drey.domain.games.truffles import rules
from drey.domain.games.truffles.board import SLOTS


class ForestCoach(Coach[ForestKnowledge, ImaginedForest]):
    breadth = 40
    shared_win = 0.6
    chance = "The luck of the hidden tiles"

    def scale(self) -> str:
        if self.knowledge.game.options.expert:
            return "Points follow your expected lead in truffles: 50 is level, and 100 is a win."
        return "Points are your prospects: 100 for a win alone, 60 for a shared win, 0 for a loss."

    def may_reveal(self, position: ImaginedForest, move: int) -> bool:
        if position.phase == rules.LIFTING:
            return not holds(position.seen, move - rules.LIFT_PILE)
        return position.phase == rules.CHOOSING and move == rules.TAKE_FACE_DOWN

    def onward(self, position: ImaginedForest) -> list[int]:
        moves = super().onward(position)
        return sorted(moves, key=lambda move: -self.tactics.prior(position, move))

    def key(self, position: ImaginedForest, move: int) -> Hashable:
        seat = position.to_move
        # Which tile lay open no longer matters once another pile is lifted.
        open_slot = None if position.phase == rules.LIFTING else position.open_slot
        return position.pigs[seat], open_slot, tuple(position.baskets), move

    def worlds_after(self, position: ImaginedForest) -> ForestWorlds:
        return ForestWorlds(position, self.knowledge.seat)

    def has_won(self, position: ImaginedForest) -> bool:
        return position.has_set(self.knowledge.seat)

    def hides_nothing(self, position: ImaginedForest) -> bool:
        return not position.expert and position.seen == all_below(SLOTS)

    def reasons(
        self, worlds: Sequence[ImaginedForest], better: Moves, worse: Moves
    ) -> Iterator[Reason]:
        return reasons(worlds[0], self.knowledge.shown(), better, worse)


COACH = ForestCoach
