"""A table behind PettingZoo's interface for games that are played in turns."""

import random
from collections.abc import Mapping
from copy import deepcopy
from functools import cached_property
from operator import index
from typing import Any, SupportsIndex, cast
from weakref import WeakKeyDictionary

import msgspec
import numpy as np
from gymnasium.spaces import Space
from numpy.typing import NDArray
from pettingzoo import AECEnv

from drey.domain.games.position import OVER, Position
from drey.domain.refusals import Cause, Refusal
from drey.domain.shapes import Move
from drey.domain.table.guards import require_seat_exists
from drey.domain.table.local import LocalTable
from drey.domain.terms import Seat
from drey.domain.words.narrator import Narrator
from drey.kit.env.episodes import Episode
from drey.kit.env.spaces import Observation, Spaces
from drey.kit.match import Turn, memory_of, plain_options
from drey.kit.memory import Memory
from drey.kit.own_bots import OwnBot
from drey.kit.plain import Json, move_in, plain
from drey.kit.players import player_named

_RENDER_MODES = ["ansi", "human"]
_MADE_AGAIN = "_given", "_waiting", "_game", "_bots", "_spaces", "_now", "_followed"
_WIN, _LOSS = 1.0, -1.0


class TableEnv(AECEnv[str, Observation, SupportsIndex | None]):
    """Seat N is the agent `player_N`, unless a bot has it. An illegal action raises `Refusal`."""

    metadata: dict[str, Any]

    def __init__(
        self,
        game: str,
        seats: SupportsIndex,
        options: Mapping[str, Any] | None,
        bots: Mapping[int, str | OwnBot],
        render_mode: str | None,
    ) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._given = game, index(seats), plain_options(options), dict(bots), render_mode
        self._waiting = LocalTable.full(game, index(seats), self._given[2], seed=0)
        self._game = self._waiting.table.game
        every = range(index(seats))
        if not set(bots) < set(every):
            raise ValueError(f"`bots` takes seats from 0 to {every[-1]}, and must leave one free")
        if render_mode not in (None, *_RENDER_MODES):
            raise ValueError(f"`render_mode` is {' or '.join(_RENDER_MODES)}, not {render_mode!r}")
        self._bots = {
            index(seat): bot if callable(bot) else player_named(game, str(bot))
            for seat, bot in bots.items()
        }
        self._spaces = Spaces(self._game)
        self._seats = {f"player_{seat}": seat for seat in every if seat not in bots}
        self._agents = {seat: agent for agent, seat in self._seats.items()}
        self._seeds = random.Random()
        self._followed: WeakKeyDictionary[Memory, tuple[bytearray, int]] = WeakKeyDictionary()
        self.metadata = {
            "name": f"drey_{game}_v0",
            "render_modes": [*_RENDER_MODES],
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self.possible_agents = list(self._seats)
        self.action_spaces = {agent: self._spaces.action_space() for agent in self._seats}
        self.observation_spaces = {agent: self._spaces.observation_space() for agent in self._seats}

    def __reduce__(self) -> tuple[Any, ...]:
        # A compiled position cannot be pickled, so a copy is dealt alike and makes the moves again.
        kept = {name: value for name, value in vars(self).items() if name not in _MADE_AGAIN}
        played = (self._now.seed, self._now.moves) if "_now" in vars(self) else None
        return type(self), self._given, (deepcopy(kept), played)

    def __setstate__(self, state: tuple[dict[str, Any], tuple[int, list[Move]] | None]) -> None:
        kept, played = state
        vars(self).update(kept)
        if played is not None:
            seed, moves = played
            self._now = self._dealt(seed)
            for move in moves:
                self._now.play(move)

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed gives the deal of a `Match` with that seed, and fixes those of later resets."""
        if seed is not None:
            self._seeds.seed(index(seed))
        now = self._dealt(self._seeds.getrandbits(64) if seed is None else index(seed))
        now.let_bots_play()
        # With a low goal, the bots may win before any agent has had a move.
        while now.position.to_move == OVER:
            now = self._dealt(self._seeds.getrandbits(64))
            now.let_bots_play()
        self._now = now
        self.agents = [*self.possible_agents]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self.agent_selection = self._agents[now.position.to_move]
        if self.render_mode == "human":
            self.render()

    def step(self, action: SupportsIndex | None) -> None:
        now = self._now
        if not self.agents:
            raise RuntimeError("the game is over; call reset()")
        if self.terminations[agent := self.agent_selection]:
            self._was_dead_step(action)
            return
        try:
            now.stepper.make(self._spaces.actions[self._seats[agent]].move_of(action))
            if self._bots:
                now.let_bots_play()
        except BaseException as error:
            if not (isinstance(error, Refusal) and error.cause is Cause.ILLEGAL_MOVE):
                del self._now  # Or the next action might be made for the bot that failed.
            raise
        if (to_move := now.position.to_move) == OVER:
            self._end(now.position)
        else:
            self.agent_selection = self._agents[to_move]
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        return self._now.stepper.observe(self._seats[agent])

    def last(self, observe: bool = True) -> tuple[Observation | None, float, bool, bool, Json]:
        # As PettingZoo's own, less a call, which is a good part of a step.
        now, agent = self._now, self.agent_selection
        seen = now.stepper.observe(self._seats[agent]) if observe else None
        reward, is_over = self._cumulative_rewards[agent], self.terminations[agent]
        return seen, reward, is_over, self.truncations[agent], self.infos[agent]

    def render(self) -> str | None:
        """The table in words, as the selected agent sees it."""
        local = self._now.table()
        narrator = Narrator(local.table, self._seats[self.agent_selection])
        text = narrator.text(local.view(narrator.voice.you))
        if self.render_mode != "human":
            return f"{text.board}\n{text.prompt}"
        print(text.board, text.prompt, sep="\n", end="\n\n")
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def fields(self, observation: NDArray[np.int8]) -> dict[str, NDArray[np.int8]]:
        """The named parts of an observation's array, each in its own shape."""
        return {
            name: observation[field.start : field.stop].reshape(field.shape)
            for name, field in self._spaces.encoding.fields.items()
        }

    def move_of(self, action: SupportsIndex, seat: Seat) -> Json:
        """The move that an action stands for, at this seat."""
        move: Json = plain(
            self._game.move_of(self._spaces.actions[self._seat(seat)].move_of(action))
        )
        return move

    def action_of(self, move: Mapping[str, Any], seat: Seat) -> int:
        return self._spaces.action_of(self._code_of(move), self._seat(seat))

    def observation_of(self, turn: Turn) -> Observation:
        """What an agent would observe at this turn, so that a policy can be an own bot."""
        memory, seat, spaces, game = memory_of(turn), turn.seat, self._spaces, self._game
        terms = memory.terms
        if (terms.game, terms.seats, terms.options) != (game.id, game.seats, game.options):
            raise ValueError("the turn's game, seats or options are not those of this environment")
        blank = spaces.blank(seat, turn.view["first_seat"])
        cells, heard = self._followed.get(memory, (blank, 0))
        for event in memory.seen[heard:]:
            if spaces.encoding.is_memorable(event.data):
                spaces.encoding.remember(cells, seat, event.data)
        self._followed[memory] = cells, len(memory.seen)
        state = msgspec.convert(turn.view["state"], game.state_type)
        legal = [cast("int", self._code_of(move)) for move in turn.legal_moves]
        return spaces.observation(cells, seat, state, seat, legal)

    def _seat(self, seat: SupportsIndex) -> Seat:
        require_seat_exists(self._waiting.table, "seat", index(seat))
        return index(seat)

    def _code_of(self, move: Mapping[str, Any]) -> int | None:
        return self._game.code_of(move_in(self._game, move))

    @cached_property
    def _now(self) -> Episode:
        """Each deal puts its episode in the place of this."""
        raise RuntimeError("no game is dealt, or a step of it has failed; call reset()")

    def _dealt(self, seed: int) -> Episode:
        return Episode(self._waiting, seed, self._bots, self._spaces)

    def _end(self, position: Position) -> None:
        for agent, seat in self._seats.items():
            self.rewards[agent] = _WIN if position.has_won(seat) else _LOSS
            self.terminations[agent] = True
            self.infos[agent] = {"score": position.score(seat)}
        self._accumulate_rewards()
