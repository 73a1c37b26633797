"""What hints and reviews need to be told about one game, beyond how its bots play.

A game's coach, in `ai/games/ID/coach.py`, says what a step is and finds the reasons: the weightiest
way in which the better line differs from the best one through the move made. A game without one has
each move searched alone.
"""

import hashlib
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from drey.ai.search.knowledge import Knowledge
from drey.ai.search.tactics import Tactics
from drey.ai.search.worlds import Worlds
from drey.domain.advice import Theme
from drey.domain.games.dice import Dice
from drey.domain.games.position import CHANCE, OVER, Position

KnowledgeT = TypeVar("KnowledgeT", bound=Knowledge[Any])
PositionT = TypeVar("PositionT", bound=Position)

Moves = tuple[int, ...]


class Reason(NamedTuple):
    """Why one line beats another. It names the better move first, and speaks to the seat."""

    theme: Theme
    text: str
    is_plain: bool = False
    """Whether the rules alone show the mistake, so that it is told however little it cost."""


class Coach(Generic[KnowledgeT, PositionT]):
    """Reads only what the seat knows. As it stands it suits any game, and judges each move alone.

    A *step* is a move that shows the seat nothing new, and after which its turn goes on. A *line*
    is any number of steps and one more move: as far as the seat can plan.
    """

    breadth = 1
    """The most lines that are tried for one first move."""
    shared_win = 1.0
    """What a win is worth when a rival wins too."""
    chance = "Luck"
    """What the game's luck is called, as the subject of a sentence."""

    def __init__(self, knowledge: KnowledgeT, tactics: Tactics) -> None:
        self.knowledge = knowledge
        self.tactics = tactics

    def scale(self) -> str:
        return "Points are your prospects, from 0 for a sure loss to 100 for a sure win."

    def may_reveal(self, position: PositionT, move: int) -> bool:
        """Whether the move can show the seat something that it did not know."""
        return True

    def onward(self, position: PositionT) -> list[int]:
        """The moves worth trying after a step, the most usual first."""
        return list(self.tactics.candidates(position))

    def key(self, position: PositionT, move: int) -> Hashable:
        """The same for two lines of a turn that have come to the same thing with this move."""
        return move

    def worlds_after(self, position: PositionT) -> Worlds | None:
        """What the seat knows after its steps, in a game whose lines need a search to judge."""
        return None

    def has_won(self, position: PositionT) -> bool:
        """Whether nothing can keep the seat from being among the winners."""
        return False

    def hides_nothing(self, position: PositionT) -> bool:
        """Whether luck has no more part in the game."""
        return False

    def reasons(self, worlds: Sequence[PositionT], better: Moves, worse: Moves) -> Iterator[Reason]:
        """How two lines differ, the weightiest way first. `worlds` are samples of the present.

        With no knowledge of the game, all that can be told is how often each turns out better.
        """
        leads = [
            self._outcome(world, better, number) - self._outcome(world, worse, number)
            for number, world in enumerate(worlds)
        ]
        ahead, behind = sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads)
        if ahead > behind:
            yield Reason(
                "odds" if behind else "foresight",
                f"Played out in {len(worlds)} deals that fit all you had seen, the better move "
                f"came out ahead in {ahead}, and behind in {behind or 'none'}.",
            )

    def _outcome(self, world: PositionT, moves: Moves, luck: int) -> float:
        position, dice = world.copy(), Dice(hashlib.sha256(b"%d" % luck).digest())
        horizon = self.tactics.farthest(world)
        for move in moves:
            position.apply(move)
        while position.to_move != OVER:
            if position.to_move == CHANCE:
                position.roll(dice)
            elif horizon and position.turn >= world.turn + horizon:
                break
            else:
                position.apply(self.tactics.rollout_move(position, dice))
        return self.tactics.reward(position, world.to_move)


AnyCoach = Coach[Any, Any]
