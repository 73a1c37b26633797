"""A game in this process, and a turn of one, for Python programs."""

import os
import random
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from operator import index
from typing import Any, Literal, Self, SupportsIndex, cast

from drey.ai.catalog import levels_of
from drey.domain.games.dice import Dice
from drey.domain.games.position import CHANCE, OVER
from drey.domain.record.facts import MoveMade
from drey.domain.record.secret import SECRET_BYTES, Secret
from drey.domain.refusals import Cause, Refusal
from drey.domain.shapes import Move
from drey.domain.table.filter import SeenEvent
from drey.domain.table.guards import require_seat_exists, require_status
from drey.domain.table.local import LocalTable
from drey.domain.terms import DEFAULT_LEVEL, LEVELS, Level, Viewer
from drey.domain.words.narrator import Narrator
from drey.kit.memory import Memory
from drey.kit.plain import Json, move_in, plain

_STRENGTHS = (*LEVELS, "greedy", "random")


class Match:
    """One game, in which the caller moves for every seat.

    Options, moves, views and events are the JSON of the HTTP API, as dicts and lists. Whatever
    breaks a rule raises `Refusal` and changes nothing. A copy, shallow or deep or pickled, goes on
    by itself, and meets the same shuffles.
    """

    def __init__(
        self,
        game: str,
        seats: SupportsIndex,
        *,
        options: Mapping[str, Any] | None = None,
        seed: SupportsIndex | str | None = None,
        first_seat: SupportsIndex | None = None,
    ) -> None:
        secret = Secret(os.urandom(SECRET_BYTES)) if seed is None else str(seed)
        first = None if first_seat is None else index(first_seat)
        chosen = plain_options(options)
        self._begin(
            partial(LocalTable.started, game, index(seats), chosen, seed=secret, first_seat=first)
        )

    def _begin(self, opening: Callable[[], LocalTable]) -> None:
        self._opening = opening
        self._local = opening()
        self._memories: dict[int, Memory] = {}

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _local=self._local.copy(), _memories={})
        return twin

    def __deepcopy__(self, memo: object) -> Self:
        return copy(self)

    def __getstate__(self) -> tuple[Callable[[], LocalTable], list[Move]]:
        # A compiled position cannot be pickled, so the moves are made again.
        facts = (event.data for event in self._local.events)
        return self._opening, [fact.move for fact in facts if isinstance(fact, MoveMade)]

    def __setstate__(self, state: tuple[Callable[[], LocalTable], list[Move]]) -> None:
        opening, moves = state
        self._begin(opening)
        for move in moves:
            self._local.play(move)

    def copy(self) -> Self:
        """A match that goes on from here by itself."""
        return copy(self)

    @property
    def to_move(self) -> int | None:
        """The seat to move, or None once the game is over."""
        return self._local.table.to_move

    @property
    def result(self) -> Json | None:
        """`{"winners": [seat], "scores": [int]}` once the game is over."""
        ending = self._local.table.ending
        result: Json | None = None if ending is None else plain(ending.result)
        return result

    def legal_moves(self) -> list[Json]:
        """Every move of the seat to move."""
        moves: list[Json] = plain(self._local.legal_moves())
        return moves

    def play(self, move: Mapping[str, Any]) -> None:
        """Makes a move for the seat to move."""
        self._local.play(move_in(self._local.table.game, move))

    def bot_move(self, level: Level | Literal["greedy", "random"] = DEFAULT_LEVEL) -> Json:
        """What a bot would do for the seat to move, knowing what that seat does. It is not made."""
        if level not in _STRENGTHS:
            raise ValueError(f"there is no level {level!r}; the levels are {', '.join(_STRENGTHS)}")
        table = self._local.table
        require_status(table, "a move", "playing")
        seed = self._local.secret.bot_seed(table.ply)
        if level == "random":
            move: Json = plain(table.game.move_of(table.in_play.random_move(Dice(seed))))
        else:
            move = plain(self._chosen(level, seed))
        return move

    def turn(self) -> "Turn":
        """What a bot of your own is given, for the seat to move."""
        memory = self._memory()
        return Turn(self.view(memory.seat), memory)

    def view(self, seat: SupportsIndex | None = None, *, text: bool = False) -> Json:
        """The table as this seat sees it now, or with None as a spectator does."""
        viewer = self._viewer(seat)
        shown = Narrator(self._local.table, viewer).view() if text else self._local.view(viewer)
        view: Json = plain(shown)
        return view

    def events(
        self, seat: SupportsIndex | None = None, *, after: SupportsIndex = 0, text: bool = False
    ) -> list[Json]:
        """All that has happened after that version, as this seat saw it."""
        if index(after) < 0:
            raise ValueError(f"`after` is a version, from 0, and not {after}")
        viewer = self._viewer(seat)
        seen = self._seen(viewer, index(after))
        told: list[Json] = plain(
            [*map(Narrator(self._local.table, viewer).event, seen)] if text else seen
        )
        return told

    def history(self) -> bytes:
        """The history file of a game that is over."""
        require_status(self._local.table, "the history", "finished")
        return self._local.history()

    def _seen(self, viewer: Viewer, after: int) -> list[SeenEvent]:
        return self._local.seen_by(viewer, after)

    def _chosen(self, level: Level | Literal["greedy"], seed: bytes) -> Move:
        bot = self._memory().bot()
        return bot.greedy(seed) if level == "greedy" else bot.choose(level, seed, hurry=True)

    def _memory(self) -> Memory:
        require_status(self._local.table, "a turn", "playing")
        seat = self._local.table.in_play.to_move
        if seat not in self._memories:
            self._memories[seat] = Memory(seat)
        self._memories[seat].follow(self._local)
        return self._memories[seat]

    def _viewer(self, seat: SupportsIndex | None) -> Viewer:
        if seat is None:
            return None
        require_seat_exists(self._local.table, "seat", index(seat))
        return index(seat)


class Turn:
    """What a bot is given: a seat's view, and its events from the first up to that view."""

    def __init__(self, view: Json, events: Iterable[Json]) -> None:
        if not view["legal_moves"]:
            raise ValueError("a turn needs the view of the seat to move")
        self.view = view
        self.seat: int = view["you"]
        self.legal_moves: list[Json] = view["legal_moves"]
        self._version: int = view["version"]
        self._kept = events if isinstance(events, Memory) else _memory_behind(view, events)

    def __reduce__(self) -> tuple[type[Self], tuple[Json, list[Json]]]:
        return type(self), (self.view, [*islice(self._kept, self._version)])

    @cached_property
    def events(self) -> list[Json]:
        """All that has happened, as the seat saw it. A bot that changes it spoils no other turn."""
        events: list[Json] = plain([*islice(self._kept, self._version)])
        return events

    def imagine(self, seed: SupportsIndex | str | None = None) -> "ImaginedMatch":
        """A match that fits all that the seat knows, with the rest drawn at random.

        The same seed gives the same one. Without a seed, `random` picks one.
        """
        secret = Secret.from_seed(f"imagine/{random.getrandbits(64) if seed is None else seed}")
        return ImaginedMatch(self, secret)

    @property
    def _memory(self) -> Memory:
        """The table may have moved on since, for a turn that a bot has kept."""
        self._kept = self._kept.until(self._version)
        return self._kept


class ImaginedMatch(Match):
    """Only the seat that imagines it has a past there. So it has no history, and no search."""

    def __init__(self, turn: Turn, secret: Secret) -> None:
        self._begin(_Imagining(turn, secret))

    def rollout(self) -> Json:
        """The `result` that `greedy` in every seat might come to. The match stays as it is."""
        table = self._local.table
        position, dice = table.in_play.copy(), Dice(self._local.secret.bot_seed(table.ply))
        greedy = levels_of(table.game.id).tactics.greedy
        while (to_move := position.to_move) != OVER:
            if to_move == CHANCE:
                position.roll(dice)
            else:
                position.apply(greedy(position, dice))
        seats = range(len(table.seats))
        winners = [s for s in seats if position.has_won(s) and not table.seats[s].resigned]
        return {"winners": winners, "scores": [position.score(seat) for seat in seats]}

    def turn(self) -> Turn:
        raise Refusal(Cause.WRONG_STATUS, "an imagined match has no past for a turn to hold")

    def history(self) -> bytes:
        raise Refusal(Cause.WRONG_STATUS, "an imagined match has no history")

    def _seen(self, viewer: Viewer, after: int) -> list[SeenEvent]:
        turn = cast("_Imagining", self._opening).turn
        past = turn._memory.seen if viewer == turn.seat and after < turn._version else []
        return [event for event in past if event.version > after] + super()._seen(viewer, after)

    def _chosen(self, level: str, seed: bytes) -> Move:
        table = self._local.table
        return table.game.move_of(
            levels_of(table.game.id).tactics.greedy(table.in_play, Dice(seed))
        )


@dataclass(frozen=True)
class _Imagining:
    turn: Turn
    secret: Secret

    def __call__(self) -> LocalTable:
        return self.turn._memory.imagine(self.secret)


def _memory_behind(view: Json, events: Iterable[Json]) -> Memory:
    memory, version = Memory(view["you"]), view["version"]
    memory.hear(events)
    if memory.version < version:
        raise ValueError(
            f"the view is at version {version}, and the events end at {memory.version}"
        )
    if [*memory][version - 1]["hash"] != view["head"]:
        raise ValueError("the view and the events are of different tables")
    return memory


def memory_of(turn: Turn) -> Memory:
    """For Drey's own players, which read typed events."""
    return turn._memory


def plain_options(options: Mapping[str, Any] | None) -> Json:
    try:
        chosen: Json = plain(options or {})
    except TypeError as error:
        raise Refusal(Cause.INVALID_OPTIONS, str(error)) from error
    return chosen
