# drey: compiled
"""What a search needs to be told about playing one game well."""

from librt.vecs import vec
from mypy_extensions import i64

from drey.ai.search.proof import Proof
from drey.domain.games.dice import Dice
from drey.domain.games.position import Position


class Tactics:
    """Judgement about sampled positions, with no state of its own.

    Whatever picks or weighs a move reads only what the seat to move could know there. Otherwise
    the rivals in an imagined game would act on the bot's secrets.
    """

    def greedy(self, position: Position, dice: Dice) -> i64:
        """The move of the best simple player: the baseline that the levels are measured by."""
        raise NotImplementedError

    def rollout_move(self, position: Position, dice: Dice) -> i64:
        """How any seat plays in an imagined game, outside the tree."""
        return self.greedy(position, dice)

    def candidates(self, position: Position) -> vec[i64]:
        """The legal moves worth searching: one of each equivalent kind, and no sure blunder."""
        return position.legal_moves()

    def stand_in(self, position: Position, move: i64) -> i64:
        """The candidate that a legal move was merged into, or else the move itself."""
        return move

    def prior(self, position: Position, move: i64) -> float:
        """How promising a candidate looks before any search, from 0 to 1."""
        return 0.0

    def priors(self, position: Position, moves: vec[i64]) -> vec[float]:
        """Those of all the candidates, where they are weighed against each other. Else empty."""
        return vec[float]()

    def proof(self, position: Position, steps: i64, thorough: bool) -> Proof | None:
        """A solver for this position, if any. A `thorough` one goes on after finding a win."""
        return None

    def outlook(self, position: Position) -> i64:
        """A key to what the seat to move sees. The tree keeps choices with unlike keys apart."""
        return 0

    def reward(self, position: Position, seat: i64) -> float:
        """The seat's prospects from 0 to 1, at the end or where a rollout is cut off."""
        return 1.0 if position.has_won(seat) else 0.0

    def farthest(self, position: Position) -> i64:
        """The horizon of a plan that has none, where playing out would take too long, or else 0."""
        return 0

    def is_reflex(self, position: Position) -> bool:
        """Whether `greedy` answers at once, as thought would tell a secret or could not help."""
        return False

    def is_forced(self, position: Position) -> bool:
        """Whether everyone can see that there is just one legal move, so that none need wait."""
        return False


def rivalrous_reward(tactics: Tactics, position: Position, seat: i64, rivalry: float) -> float:
    """The seat's reward, less the share `rivalry` of it if its rivals all get theirs."""
    own = tactics.reward(position, seat)
    if rivalry == 0.0:
        return own
    theirs = 0.0
    for rival in range(position.seats):
        if rival != seat:
            theirs += tactics.reward(position, rival)
    return own * (1.0 - rivalry * theirs / float(position.seats - 1))
