# drey: compiled
"""Games of a judge against itself, and the examples that they leave."""

from typing import Final

from librt.vecs import append, extend, vec
from mypy_extensions import i64

from drey.ai.learning.judge import Judge
from drey.ai.learning.net import Reading
from drey.ai.search.luck import Luck
from drey.ai.search.tactics import Tactics, rivalrous_reward
from drey.ai.search.worlds import Worlds
from drey.domain.games.dice import Dice
from drey.domain.games.position import OVER, Position

MOST_FEATURES: Final = 96
_LONGEST_GAME: Final = 150
_WHIMS: Final = 0.03
"""The share of moves that are made at random, so that it learns of poor positions too."""
_HINDSIGHT: Final = 0.7
"""The λ of TD(λ): how far a standing is valued by what came after the next one."""


class Examples(Reading):
    """Rows of `MOST_FEATURES` features as a net would be told them, each with its worth."""

    def __init__(self) -> None:
        super().__init__()
        self.features = vec[float]()
        self.worths = vec[float]()
        self.used: i64 = 0
        self._row = vec[float]([0.0] * MOST_FEATURES)
        self._kept_told: i64 = 0

    def begin(self) -> Reading:
        self._kept_told = 0
        self._go_back()
        return self

    def take(self, feature: float) -> None:
        self._row[self.told - 1] = feature

    def keep(self) -> None:
        self._kept_told = self.told

    def close(self) -> None:
        self.features = extend(self.features, self._row)
        self.used = max(self.used, self.told)
        self._go_back()

    def rate(self, worth: float) -> None:
        """Gives the first row that has no worth this one."""
        self.worths = append(self.worths, worth)

    def _go_back(self) -> None:
        self.told = self._kept_told
        for feature in range(self.told, MOST_FEATURES):
            self._row[feature] = 0.0


class Practice:
    """Until it is `taught`, the script plays and every game is played out.

    A candidate is tried in the true position, but described by what its seat knows. So fitting
    averages over all that the seat cannot see, as a search does over its worlds.
    """

    def __init__(
        self,
        judge: Judge,
        tactics: Tactics,
        dice: Dice,
        taught: bool,
        lessons: float,
        lookahead: i64,
        rivalry: float,
    ) -> None:
        self.standings = Examples()
        self.moves = Examples()
        # How many of the moves in a row belong to each choice.
        self.choices: list[int] = []
        self._judge = judge
        self._tactics = tactics
        self._dice = dice
        self._luck = Luck(dice)
        self._taught = taught
        self._lessons = lessons
        self._lookahead: i64 = lookahead if taught and lookahead > 0 else _LONGEST_GAME
        self._rivalry = rivalry

    def play(self, worlds: Worlds) -> None:
        dice = self._dice
        position = worlds.sample(dice)
        seat = dice.below(position.seats)
        first: i64 = len(self.standings.worths)
        turn = position.turn
        while position.to_move != OVER and turn < _LONGEST_GAME:
            if position.turn != turn:
                turn = position.turn
                self._judge.describe_standing(position, seat, self.standings.begin())
                self.standings.close()
                self.standings.rate(self._judge.value(position, seat))
            if dice.fraction() < self._lessons:
                self._try_candidates(position)
            is_whim = dice.fraction() < _WHIMS
            move = (
                dice.pick(self._tactics.candidates(position))
                if is_whim
                else self._move(position, dice)
            )
            position.apply(move)
            position.roll(dice)
        self._look_back(first, self._tactics.reward(position, seat))

    def scores(self, worlds: Worlds, games: i64) -> tuple[int, int]:
        """How often one seat wins on impulse among scripted rivals, and how often they do."""
        own, theirs, dice = 0, 0, self._dice
        for _ in range(games):
            position = worlds.sample(dice)
            seat = dice.below(position.seats)
            while position.to_move != OVER:
                is_own = position.to_move == seat
                position.apply(
                    self._move(position, dice) if is_own else self._tactics.greedy(position, dice)
                )
                position.roll(dice)
            own += position.has_won(seat)
            theirs += position.has_won(position.seat_after(seat))
        return own, theirs

    def _move(self, position: Position, dice: Dice) -> i64:
        if not self._taught or self._tactics.is_reflex(position):
            return self._tactics.greedy(position, dice)
        return self._judge.impulse(position, self._tactics.candidates(position), dice)

    def _try_candidates(self, position: Position) -> None:
        moves = self._tactics.candidates(position)
        if len(moves) == 1 or self._tactics.is_reflex(position):
            return
        luck = self._luck
        self._judge.describe_moves(position, moves, self.moves.begin())
        for index in range(i64(len(moves))):
            luck.begin(len(self.choices))
            trial = position.copy()
            trial.apply(moves[index])
            trial.roll(luck)
            while trial.to_move != OVER and trial.turn < position.turn + self._lookahead:
                trial.apply(self._move(trial, luck))
                trial.roll(luck)
            worth = rivalrous_reward(self._tactics, trial, position.to_move, self._rivalry)
            self.moves.rate(worth)
        self.choices.append(len(moves))

    def _look_back(self, first: i64, reward: float) -> None:
        """Replaces the judge's own guesses at a game's standings with what came of them."""
        worths = self.standings.worths
        hindsight = _HINDSIGHT if self._taught else 1.0
        index: i64 = len(worths)
        while index > first:
            index -= 1
            guess = worths[index]
            worths[index] = reward
            reward = hindsight * reward + (1.0 - hindsight) * guess
