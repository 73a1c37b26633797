"""All that one seat has been told at a table, and the games that it may be in."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, cast

import msgspec
from msgspec import UNSET
from msgspec.structs import astuple, replace

from drey.ai.bot import Bot
from drey.domain.catalog import game_named
from drey.domain.games.dice import Dice
from drey.domain.games.game import AnyGame
from drey.domain.record import facts
from drey.domain.record.codec import specialised, union_of
from drey.domain.record.events import Event
from drey.domain.record.secret import Secret
from drey.domain.shapes import Fact
from drey.domain.table.evolve import evolve
from drey.domain.table.filter import SeenEvent
from drey.domain.table.local import LocalTable
from drey.domain.table.state import Table
from drey.domain.table.unhashed import UnhashedTable
from drey.domain.terms import Seat
from drey.kit.plain import Json, plain


class Memory:
    """Kept from turn to turn, so that no event is read twice. It holds filtered events alone."""

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self.version = 0
        self.seen: list[SeenEvent] = []
        """Those that this Drey knows."""
        self._plain: list[Json] = []
        self._bots: dict[int | None, tuple[Bot, int]] = {}
        self._outline: Table | None = None
        self._outlined = 0

    def __iter__(self) -> Iterator[Json]:
        if lacking := self.version - len(self._plain):
            self._plain += plain(self.seen[-lacking:])
        return iter(self._plain)

    def hear(self, events: Iterable[Json]) -> None:
        """The next events as the API gives them. Any that were heard before are passed over."""
        for event in events:
            if event["version"] > self.version + 1:
                raise ValueError(f"event {self.version + 1} is missing before {event['version']}")
            if event["version"] > self.version:
                self._read(event)
                self._plain.append(event)
                self.version += 1

    def follow(self, local: LocalTable) -> None:
        self.seen += local.seen_by(self.seat, after=self.version)
        self.version = local.table.version

    def until(self, version: int) -> "Memory":
        """What the seat knew then."""
        if version == self.version:
            return self
        earlier = Memory(self.seat)
        earlier.hear(event for event in self if event["version"] <= version)
        return earlier

    @property
    def terms(self) -> facts.TableCreated[Any]:
        return cast("facts.TableCreated[Any]", self.seen[0].data)

    def bot(self, version: int | None = None) -> Bot:
        """One that has been told it all."""
        bot, told = self._bots.get(version) or (Bot(self.seat, version), 0)
        for event in self.seen[told:]:
            bot.observe(event)
        self._bots[version] = bot, len(self.seen)
        return bot

    def imagine(self, secret: Secret) -> UnhashedTable:
        """A table that fits it all, drawn as the built-in bots draw theirs."""
        dice = Dice(secret.value)
        position = self.bot().knowledge.worlds(1.0, dice).sample(dice)
        table = replace(self._outline_now(), position=position, version=self.version, entropy=())
        local = UnhashedTable(table, secret)
        for occupant in local.table.seats:
            occupant.controller, occupant.timed_out = "human", False
        return local

    def _read(self, event: Json) -> None:
        """A newer server may send types and fields that no rule here depends on."""
        game = self.terms.game if self.seen else event["data"]["game"]
        if found := _seen_facts(game_named(game)).get(event["type"]):
            shape, fields = found
            data = {name: value for name, value in event["data"].items() if name in fields}
            fact = msgspec.convert(data, shape)
            if not (isinstance(fact, facts.TABLE_FACTS) or _is_as_seen_by(self.seat, fact)):
                raise ValueError(f"event {event['version']} is not as seat {self.seat} saw it")
            self.seen.append(
                SeenEvent(event["version"], event["at"], fact.kind, fact, event["hash"])
            )

    def _outline_now(self) -> Table:
        """The table but for its position, which filtered moves and shuffles cannot tell."""
        table = self._outline
        for seen in self.seen[self._outlined :]:
            if table and isinstance(seen.data, facts.MoveMade):
                table.movers.append(seen.data.seat)
            elif table and isinstance(seen.data, facts.PileShuffled):
                table.draws += 1
            else:
                table = evolve(table, Event(seen.version, seen.at, seen.type, seen.data, "", ""))
            table.head, table.last_at = seen.hash, seen.at
        self._outline, self._outlined = table, len(self.seen)
        return cast("Table", table)


def _is_as_seen_by(seat: Seat, fact: Fact) -> bool:
    """A game's fact is whole for the seat that it is about, and for those it names as viewers."""
    if UNSET not in astuple(fact):
        return fact.seen_by(seat) == fact
    return seat not in (getattr(fact, "viewers", None) or [getattr(fact, "seat", None)])


@cache
def _seen_facts(game: type[AnyGame]) -> dict[str, tuple[type[Fact], tuple[str, ...]]]:
    parts = {facts.TableCreated: game.options_type, facts.MoveMade: union_of(game.seen_move_types)}
    return {
        fact.kind: (
            specialised(fact, parts[fact]) if fact in parts else fact,
            fact.__struct_fields__,
        )
        for fact in (*facts.TABLE_FACTS, *game.fact_types)
    }
