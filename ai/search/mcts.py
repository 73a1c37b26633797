# drey: compiled
"""Information-set Monte Carlo tree search: one tree, grown over many sampled worlds."""

from math import sqrt
from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from drey.ai.search.luck import Luck
from drey.ai.search.tactics import Tactics, rivalrous_reward
from drey.ai.search.tree import MISSING, ROOT, Tree
from drey.ai.search.worlds import Worlds
from drey.domain.games.dice import Dice
from drey.domain.games.position import CHANCE, OVER, Position

_NEVER: Final = 1 << 60
_UNJUDGED: Final = -1.0
_NEVER_TRIED: Final = 1e6
_CHECK_EVERY: Final = 16
_TRUSTED_VISITS: Final = 24
_TEMPTING: Final = 0.02


class Search:
    """Weighs some moves of the seat to move. The keywords are those of a `Plan`.

    Nodes 1 to `len(moves)` are those moves, in order. The nth visit to each of them meets the same
    world and the same dice, so that luck cancels out between them.
    """

    def __init__(
        self,
        worlds: Worlds,
        tactics: Tactics,
        dice: Dice,
        moves: list[int],
        *,
        simulations: i64,
        exploration: float,
        prior_weight: float,
        horizon: i64,
        playout: i64,
        ripeness: i64,
        rivals_in_tree: bool,
        random_rollouts: bool,
        rivalry: float,
    ) -> None:
        present = worlds.sample(dice)
        self.simulations: i64 = 0
        self.moves_applied: i64 = 0
        self.tree = Tree(len(moves) + simulations)
        self._worlds = worlds
        self._tactics = tactics
        self._luck = Luck(dice)
        self._seat: i64 = present.to_move
        self._width: i64 = len(moves)
        self._budget = simulations
        self._exploration = exploration
        self._prior_weight = prior_weight
        turns = horizon if horizon > 0 else tactics.farthest(present)
        self._last_turn: i64 = present.turn + turns if turns > 0 else _NEVER
        self._playout: i64 = playout if playout > 0 else _NEVER
        self._ripeness: i64 = max(ripeness, 1)
        self._rivals_in_tree = rivals_in_tree
        self._random_rollouts = random_rollouts
        self._rivalry = rivalry
        self._rewards = vec[float]([_UNJUDGED] * present.seats)
        # UCB1's `exploration * sqrt(ln n)` for each n so far.
        self._urge = vec[float]([0.0, 0.0])
        self._logarithm = 0.0
        candidates = tactics.candidates(present)
        priors = dict(zip(candidates, self._priors(present, candidates), strict=False))
        for move in moves:
            prior = priors.get(move, 0.0) if priors else self._prior(present, move)
            self.tree.add(ROOT, self._seat, 0, move, prior)

    def run(self, hurry: bool) -> None:
        """Spends the budget. In a `hurry` it stops once `best` can no longer change."""
        self.advance(self._budget, hurry)

    def advance(self, most: i64, hurry: bool) -> bool:
        """Runs on for at most so many simulations, and tells whether more are to come."""
        for _simulation in range(min(most, self._budget - self.simulations)):
            if hurry and self.simulations % _CHECK_EVERY == 0 and self._is_settled():
                return False
            self._simulate(self._root_choice())
        return self.simulations < self._budget

    def best(self) -> i64:
        """The move that was visited most, and of those the one that did best."""
        tree = self.tree
        leader: i64 = 1
        for node in range(i64(2), self._width + 1):
            lead = tree.visits[node] - tree.visits[leader]
            if lead > 0 or (lead == 0 and tree.mean[node] > tree.mean[leader]):
                leader = node
        return tree.move[leader]

    def slip(self, fraction: float) -> i64:
        """Another move than the best, in proportion to its prior. Never one that looks absurd."""
        tree, best = self.tree, self.best()
        nodes = range(1, self._width + 1)
        tempting = [n for n in nodes if tree.move[n] != best and tree.prior[n] >= _TEMPTING]
        left = 0.0
        for node in tempting:
            left += fraction * tree.prior[node]
        for node in tempting:
            left -= tree.prior[node]
            if left < 0.0:
                return tree.move[node]
        return best

    def trial(self, index: i64, run: i64) -> float:
        """The reward of the nth move on one run of luck, going on as the search found best.

        It teaches the tree nothing, and its runs are new to the tree, so that trials are unbiased.
        """
        node = index + 1
        position = self._opened(node, self._budget + run)
        while self._reach_choice(position):
            moves = self._tactics.candidates(position)
            if len(moves) == 1:
                self._apply(position, moves[0])
                continue
            node = self._favourite(position, node, moves)
            if node == MISSING:
                break
            self._apply(position, self.tree.move[node])
        self._roll_out(position)
        return self._reward(position, self._seat)

    def _is_settled(self) -> bool:
        most: i64 = 0
        second: i64 = 0
        for node in range(i64(1), self._width + 1):
            visits = self.tree.visits[node]
            second = max(second, min(most, visits))
            most = max(most, visits)
        return self._width == 1 or most - second > self._budget - self.simulations

    def _simulate(self, node: i64) -> None:
        tree = self.tree
        self._count_simulation()
        position = self._opened(node, tree.visits[node])
        while tree.visits[node] >= self._ripeness and self._reach_choice(position):
            moves = self._tactics.candidates(position)
            if len(moves) == 1:
                self._apply(position, moves[0])
            else:
                node = self._choice(position, node, moves)
                self._apply(position, tree.move[node])
        self._roll_out(position)
        self._back_up(position, node)

    def _count_simulation(self) -> None:
        self.simulations += 1
        # Summed by the midpoint rule, because `log` rounds differently from machine to machine.
        self._logarithm += 1.0 / (float(self.simulations) + 0.5)
        self._urge = append(self._urge, self._exploration * sqrt(self._logarithm))

    def _opened(self, node: i64, run: i64) -> Position:
        self._luck.begin(run)
        position = self._worlds.sample(self._luck)
        self._apply(position, self.tree.move[node])
        return position

    def _root_choice(self) -> i64:
        tree = self.tree
        chosen: i64 = MISSING
        highest = -1.0
        for node in range(i64(1), self._width + 1):
            tree.available[node] = self.simulations
            promise = (
                self._promise(node) if tree.visits[node] > 0 else _NEVER_TRIED + tree.prior[node]
            )
            if promise > highest:
                chosen = node
                highest = promise
        return chosen

    def _choice(self, position: Position, parent: i64, moves: vec[i64]) -> i64:
        """A new node for a move that was never tried here, or else the most promising one."""
        tree = self.tree
        seat = position.to_move
        outlook = self._tactics.outlook(position)
        chosen: i64 = MISSING
        highest = -1.0
        untried: i64 = 0
        untried_prior = -1.0
        priors = vec[float]()
        # Starting anywhere breaks ties at random with a single throw.
        count: i64 = len(moves)
        index = self._luck.below(count)
        for _step in range(count):
            index += 1
            if index == count:
                index = 0
            node = tree.find(parent, seat, outlook, moves[index])
            if node == MISSING:
                if untried_prior < 0.0:
                    priors = self._priors(position, moves)
                prior = priors[index] if len(priors) > 0 else self._prior(position, moves[index])
                if prior > untried_prior:
                    untried = moves[index]
                    untried_prior = prior
            else:
                tree.available[node] += 1
                promise = self._promise(node)
                if promise > highest:
                    chosen = node
                    highest = promise
        if untried_prior < 0.0:
            return chosen
        return tree.add(parent, seat, outlook, untried, untried_prior)

    def _favourite(self, position: Position, parent: i64, moves: vec[i64]) -> i64:
        """The candidate that was visited most here, if often enough to be trusted."""
        outlook = self._tactics.outlook(position)
        favourite: i64 = MISSING
        most: i64 = _TRUSTED_VISITS - 1
        for move in moves:
            node = self.tree.find(parent, position.to_move, outlook, move)
            if node != MISSING and self.tree.visits[node] > most:
                favourite = node
                most = self.tree.visits[node]
        return favourite

    def _promise(self, node: i64) -> float:
        tree = self.tree
        bonus = self._urge[tree.available[node]] + self._prior_weight * tree.prior[node]
        return tree.mean[node] + bonus * tree.doubt[node]

    def _priors(self, position: Position, moves: vec[i64]) -> vec[float]:
        return self._tactics.priors(position, moves) if self._prior_weight > 0.0 else vec[float]()

    def _prior(self, position: Position, move: i64) -> float:
        return max(self._tactics.prior(position, move), 0.0) if self._prior_weight > 0.0 else 0.0

    def _reach_choice(self, position: Position) -> bool:
        """Plays on to the next decision that belongs in the tree, if there is one."""
        while self._goes_on(position):
            if position.to_move != self._seat and not self._rivals_in_tree:
                self._apply(position, self._rollout_move(position))
            elif self._tactics.is_reflex(position):
                self._apply(position, self._tactics.greedy(position, self._luck))
            else:
                return True
        return False

    def _roll_out(self, position: Position) -> None:
        last_turn = position.turn + self._playout
        while self._goes_on(position) and position.turn < last_turn:
            self._apply(position, self._rollout_move(position))

    def _goes_on(self, position: Position) -> bool:
        return position.to_move != OVER and position.turn < self._last_turn

    def _rollout_move(self, position: Position) -> i64:
        if self._random_rollouts:
            return position.random_move(self._luck)
        return self._tactics.rollout_move(position, self._luck)

    def _apply(self, position: Position, move: i64) -> None:
        self.moves_applied += 1
        position.apply(move)
        if position.to_move == CHANCE:
            position.roll(self._luck)

    def _back_up(self, position: Position, node: i64) -> None:
        rewards = self._rewards
        for seat in range(position.seats):
            rewards[seat] = _UNJUDGED
        while node != ROOT:
            seat = self.tree.seat[node]
            if rewards[seat] == _UNJUDGED:
                rewards[seat] = self._reward(position, seat)
            self.tree.credit(node, rewards[seat])
            node = self.tree.parent[node]

    def _reward(self, position: Position, seat: i64) -> float:
        return rivalrous_reward(self._tactics, position, seat, self._rivalry)
