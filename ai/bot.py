"""A player who is told what one seat sees, and nothing else."""

from typing import NamedTuple

from drey.ai.catalog import levels_of
from drey.ai.search.knowledge import Knowledge
from drey.ai.search.levels import Levels
from drey.ai.search.plan import Plan
from drey.ai.search.proof import WIN
from drey.ai.search.slices import prove, run
from drey.domain.catalog import game_named
from drey.domain.games.dice import Dice
from drey.domain.games.game import AnyGame
from drey.domain.games.position import OVER, Position
from drey.domain.record import facts
from drey.domain.shapes import Move
from drey.domain.table.filter import SeenEvent
from drey.domain.terms import Level, Seat

_TABLE_TALK = frozenset(facts.TABLE_FACTS) - {facts.MoveMade, facts.PileShuffled}


class Thought(NamedTuple):
    move: Move
    simulations: int = 0
    moves_applied: int = 0


class Bot:
    """Its moves depend only on the game's events and a seed: never on chat, times or hashes."""

    def __init__(self, seat: Seat, version: int | None = None) -> None:
        """Without a `version` it is the game's newest."""
        self.seat = seat
        self._version = version
        self._game: AnyGame | None = None
        self._knowledge: Knowledge[AnyGame] | None = None

    @property
    def knowledge(self) -> Knowledge[AnyGame]:
        if self._knowledge is None:
            raise ValueError("play has not begun")
        return self._knowledge

    @property
    def version(self) -> int:
        return self._version or self.knowledge.game.bot_version

    @property
    def levels(self) -> Levels:
        return levels_of(self.knowledge.game.id, self.version)

    def observe(self, event: SeenEvent) -> None:
        """Takes each of the table's events in turn, as this seat sees it."""
        fact = event.data
        if isinstance(fact, facts.TableCreated):
            self._game = game_named(fact.game)(fact.seats, fact.options)
        elif isinstance(fact, facts.PlayBegan) and self._game is not None:
            knowing = levels_of(self._game.id, self._version).knowledge
            self._knowledge = knowing(self._game, self.seat, fact.first_seat)
        elif self._knowledge is not None and type(fact) not in _TABLE_TALK:
            self._knowledge.observe(fact)

    def choose(self, level: Level, seed: bytes, *, hurry: bool = False) -> Move:
        """The move at this level. `hurry` gives the same move sooner.

        Never hurry at a real table, where a quick answer would tell that there was little choice.
        """
        return self.think(self.levels.plans[level], seed, hurry=hurry).move

    def think(self, plan: Plan, seed: bytes, *, hurry: bool = False) -> Thought:
        game, tactics, dice = self.knowledge.game, self.levels.tactics, Dice(seed)
        worlds = self.knowledge.worlds(plan.recall, dice)
        present = self.own_turn(worlds.sample(dice))
        if tactics.is_reflex(present) or tactics.is_forced(present):
            return Thought(game.move_of(tactics.greedy(present, dice)))
        moves = list(tactics.candidates(present))
        if plan.proving and (
            proof := tactics.proof(present, plan.proving * plan.simulations, False)
        ):
            prove(proof)
            # The candidates are a rule of thumb, which the proof may overrule.
            best = proof.best_of(list(present.legal_moves()))
            moves = [move for move in best if move in moves] or best
            # All could have worked that out, so haste tells nothing.
            if len(moves) == 1 or proof.at_least(moves[0]) == WIN:
                return Thought(game.move_of(moves[0]))
        # Thrown first, since a search in a hurry leaves the dice elsewhere.
        slip = dice.fraction() if plan.slips and dice.fraction() < plan.slips else None
        search = plan.search(worlds, tactics, dice, moves)
        run(search, hurry=hurry)
        move = search.best()
        if slip is not None and not self._wins(present, move):
            move = search.slip(slip)
        return Thought(game.move_of(move), search.simulations, search.moves_applied)

    def _wins(self, present: Position, move: int) -> bool:
        """Whether the move wins on the spot, which nobody would overlook."""
        ahead = present.copy()
        ahead.apply(move)
        is_done = ahead.to_move == OVER or self.knowledge.game.has_finished(ahead, self.seat)
        return is_done and ahead.has_won(self.seat)

    def greedy(self, seed: bytes) -> Move:
        """The move of the best simple player, who forgets nothing and does not search."""
        dice = Dice(seed)
        present = self.own_turn(self.knowledge.worlds(1.0, dice).sample(dice))
        return self.knowledge.game.move_of(self.levels.tactics.greedy(present, dice))

    def own_turn(self, present: Position) -> Position:
        if present.to_move != self.seat:
            raise ValueError(f"seat {self.seat} is not to move")
        return present
