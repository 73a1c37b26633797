"""How a bot spends its effort on one move."""

from msgspec import Struct


class Plan(Struct, frozen=True, kw_only=True):
    simulations: int
    exploration: float = 0.7
    prior_weight: float = 0.0
    """How far `Tactics.prior` steers the search, fading as a move is visited."""
    horizon: int = 0
    """After how many turns an imagined game is cut off and judged. 0 plays it out."""
    rivals_in_tree: bool = False
    """Whether rivals' moves are searched too, or played by `Tactics.rollout_move`."""
    random_rollouts: bool = False
    recall: float = 1.0
    """The chance that something which is out of sight is still remembered a turn later."""
