"""A table behind PettingZoo's interface for games that are played in turns."""

import random
from collections.abc import Mapping
from copy import deepcopy
from operator import index
from typing import Any, SupportsIndex, cast
from weakref import WeakKeyDictionary

import msgspec
import numpy as np
from gymnasium.spaces import Space
from numpy.typing import NDArray
from pettingzoo import AECEnv

from drey.domain.games.position import OVER
from drey.domain.record.facts import MoveMade, Result
from drey.domain.record.secret import Secret
from drey.domain.shapes import Fact, Move
from drey.domain.table.local import LocalTable
from drey.domain.table.unhashed import UnhashedTable
from drey.domain.terms import Seat
from drey.domain.words.narrator import Narrator
from drey.kit.env.spaces import Observation, Spaces
from drey.kit.match import Turn, memory_of, plain_options
from drey.kit.memory import Memory
from drey.kit.own_bots import OwnBot
from drey.kit.plain import Json, move_in, plain
from drey.kit.players import Company, Player, player_named

_RENDER_MODES = ["ansi", "human"]
_MADE_AGAIN = "_given", "_waiting", "_game", "_bots", "_spaces", "_playing", "_followed"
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
        self._playing: _Playing | None = None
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
        moves = self._playing.moves if self._playing else None
        return type(self), self._given, (deepcopy(kept), moves)

    def __setstate__(self, state: tuple[dict[str, Any], list[Move] | None]) -> None:
        kept, moves = state
        vars(self).update(kept)
        if moves is not None:
            self._deal(self._dealt_seed)
            for move in moves:
                self._now.local.play(move)

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed gives the deal of a `Match` with that seed, and fixes those of later resets."""
        if seed is not None:
            self._seeds.seed(index(seed))
        self._deal(self._seeds.getrandbits(64) if seed is None else index(seed))
        self._now.let_bots_play()
        # With a low goal, the bots may win before any agent has had a move.
        while self._now.local.table.is_over:
            self._deal(self._seeds.getrandbits(64))
            self._now.let_bots_play()
        self.agents = [*self.possible_agents]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._pass_on()

    def step(self, action: SupportsIndex | None) -> None:
        now = self._now
        if not self.agents:
            raise RuntimeError("the game is over; call reset()")
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        seat = self._seats[self.agent_selection]
        move, code = self._spaces.move_of(action, seat)
        if code not in now.position.legal_moves():
            self._game.check_move(now.position, move)
        now.local.make(move, code)
        now.let_bots_play()
        self._pass_on()

    def observe(self, agent: str) -> Observation:
        now, seat = self._now, self._seats[agent]
        position = now.position
        to_move = None if position.to_move == OVER else position.to_move
        legal = position.legal_moves() if to_move == seat else ()
        state = self._game.state(position, seat)
        return self._spaces.observation(now.memory_of(seat), seat, state, to_move, legal)

    def render(self) -> str | None:
        """The table in words, as the selected agent sees it."""
        narrator = Narrator(self._now.local.table, self._seats[self.agent_selection])
        text = narrator.text(self._now.local.view(narrator.voice.you))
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
        move: Json = plain(self._spaces.move_of(action, seat)[0])
        return move

    def action_of(self, move: Mapping[str, Any], seat: Seat) -> int:
        return self._spaces.action_of(self._code_of(move), seat)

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

    def _code_of(self, move: Mapping[str, Any]) -> int | None:
        return self._game.code_of(move_in(self._game, move))

    @property
    def _now(self) -> "_Playing":
        if self._playing is None:
            raise RuntimeError("call reset() first")
        return self._playing

    def _deal(self, seed: int) -> None:
        local = UnhashedTable(self._waiting.table, Secret.from_seed(seed), self._waiting.events)
        self._dealt_seed = seed
        self._playing = _Playing(local, self._bots, self._spaces)

    def _pass_on(self) -> None:
        table = self._now.local.table
        if table.ending is None:
            self.agent_selection = self._agents[self._now.position.to_move]
        else:
            result = cast("Result", table.ending.result)
            for agent, seat in self._seats.items():
                self.rewards[agent] = _WIN if seat in result.winners else _LOSS
                self.terminations[agent] = True
                self.infos[agent] = {"score": result.scores[seat]}
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()


class _Playing:
    """One game, and what each seat remembers of it."""

    def __init__(self, local: UnhashedTable, bots: Mapping[Seat, Player], spaces: Spaces) -> None:
        local.start()
        self.local, self.position = local, local.table.in_play
        first_seat, seats = self.position.first_seat, range(self.position.seats)
        self._encoding = spaces.encoding
        self._memories = [spaces.blank(seat, first_seat) for seat in seats]
        # Each memorable fact, and what onlookers see of it if it is a move.
        self._memorable: list[tuple[Fact, Any]] = []
        self._sifted = 0
        self._heard = [0 for _ in seats]
        self._bots = bots
        self._company = Company(self.local, bots)

    @property
    def moves(self) -> list[Move]:
        return [event.data.move for event in self.local.events if type(event.data) is MoveMade]

    def let_bots_play(self) -> None:
        while self.position.to_move in self._bots:
            self.local.play(self._company.thought().move)

    def memory_of(self, seat: Seat) -> bytearray:
        encoding, events, memory = self._encoding, self.local.events, self._memories[seat]
        for event in events[self._sifted :]:
            if encoding.is_memorable(fact := event.data):
                self._memorable.append(
                    (fact, fact.seen_by(None) if type(fact) is MoveMade else None)
                )
        for fact, onlooking in self._memorable[self._heard[seat] :]:
            is_anothers = onlooking is not None and onlooking.seat != seat
            encoding.remember(memory, seat, onlooking if is_anothers else fact.seen_by(seat))
        self._sifted, self._heard[seat] = len(events), len(self._memorable)
        return memory
