"""How a bot spends its effort on one move."""

from collections.abc import Iterable

from msgspec import Struct

from drey.ai.search.mcts import Search
from drey.ai.search.tactics import Tactics
from drey.ai.search.worlds import Worlds
from drey.domain.games.dice import Dice


class Plan(Struct, frozen=True, kw_only=True, omit_defaults=True):
    simulations: int
    exploration: float = 0.7
    prior_weight: float = 0.0
    """How far `Tactics.prior` steers the search, fading as a move is visited."""
    horizon: int = 0
    """After how many turns an imagined game is cut off and judged. 0 leaves it to the tactics."""
    playout: int = 0
    """The same, counted from where the game leaves the tree. 0 sets no such limit."""
    ripeness: int = 1
    """How often a move is followed by a mere rollout before the tree grows beyond it."""
    rivals_in_tree: bool = False
    """Whether rivals' moves are searched too, or played by `Tactics.rollout_move`.

    Searched rivals learn whatever all the sampled worlds share. That is fair only where none of
    the bot's secrets bears on their moves or rewards.
    """
    random_rollouts: bool = False
    rivalry: float = 0.0
    """The share of its reward that a seat would give up to leave all its rivals with none.

    Where everyone can win, this gives a bot that is all but safe something left to play for.
    """
    recall: float = 1.0
    """The chance that something which is out of sight is still remembered a turn later."""
    slips: float = 0.0
    """How often it plays a move that looks good, if there is one, instead of the one that is."""
    proving: int = 0
    """The steps that a solver may take for each simulation, in positions that allow one."""

    def search(self, worlds: Worlds, tactics: Tactics, dice: Dice, moves: Iterable[int]) -> Search:
        """A search among these moves, still to be run."""
        return Search(
            worlds,
            tactics,
            dice,
            list(moves),  # mypyc leaks any vec that uncompiled code hands to compiled code.
            simulations=self.simulations,
            exploration=self.exploration,
            prior_weight=self.prior_weight,
            horizon=self.horizon,
            playout=self.playout,
            ripeness=self.ripeness,
            rivals_in_tree=self.rivals_in_tree,
            random_rollouts=self.random_rollouts,
            rivalry=self.rivalry,
        )
