"""A tournament's state: all that its events add up to."""

import base64
import hashlib
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import filterfalse
from typing import Literal, assert_never

from msgspec import Struct
from msgspec.structs import replace

from drey.domain.record.facts import Identity
from drey.domain.record.secret import framed
from drey.domain.terms import Level, Millis
from drey.domain.tournaments import facts
from drey.domain.tournaments.schedule import Fixture, fixtures
from drey.domain.tournaments.standings import Score, standings

Stage = Literal["waiting", "playing", "finished"]


class Entrant(Struct, frozen=True):
    """A player, or a built-in `level`, whose `handle` is one that no player can have."""

    handle: str
    player: Identity | None = None
    level: Level | None = None
    public_key: str | None = None
    cuts: bool = False


class Tournament(Struct, frozen=True, dict=True):
    terms: facts.Announced
    created_at: Millis
    entrants: tuple[Entrant, ...]
    entries: int = 0
    """How often anybody has entered."""
    fixtures: tuple[Fixture, ...] = ()
    """A table's `number` is its place here."""
    opened: tuple[int, ...] = ()
    """The numbers of the tables so far, in the order of their opening."""
    played: Mapping[int, facts.TablePlayed] = {}
    absent: frozenset[int] = frozenset()
    """The entrants who lost a table without a move, and have made none since."""
    is_called_off: bool = False
    is_ended_by_operator: bool = False
    dropped_out: frozenset[int] = frozenset()
    """The entrants whose accounts have ended since the start."""

    @property
    def id(self) -> str:
        return self.terms.id

    @property
    def status(self) -> Stage:
        if not (self.fixtures or self.is_called_off):
            return "waiting"
        return "playing" if len(self.played) < len(self.opened) or self.unopened else "finished"

    @property
    def tables(self) -> int:
        """How many it has in all."""
        return len(self.opened) + len(self.unopened)

    @cached_property
    def unopened(self) -> list[int]:
        """The numbers of the tables that are still to come."""
        fixtures, gone = () if self.is_called_off else self.fixtures, self.dropped_out
        numbers = [*filterfalse(set(self.opened).__contains__, range(len(fixtures)))]
        return [n for n in numbers if gone.isdisjoint(fixtures[n].entrants)] if gone else numbers

    @property
    def in_play(self) -> list[int]:
        return [number for number in self.opened if number not in self.played]

    @cached_property
    def scores(self) -> list[Score]:
        games = (
            ([entrant.handle for entrant in self.seated(number)], table.ranks)
            for number, table in self.played.items()
        )
        return standings((entrant.handle for entrant in self.entrants), games)

    def entrant(self, handle: str) -> Entrant | None:
        return next((each for each in self.entrants if each.handle == handle), None)

    def place_of(self, handle: str) -> int:
        return [entrant.handle for entrant in self.entrants].index(handle)

    def seated(self, number: int) -> list[Entrant]:
        return [self.entrants[place] for place in self.fixtures[number].entrants]

    def table_id(self, number: int) -> str:
        """Fixed beforehand, so that whoever opens a table twice opens one."""
        digest = hashlib.sha256(framed("drey/tournament", self.id, number)).digest()
        return base64.b32encode(digest).decode()[:26].lower()

    def number_of(self, table_id: str) -> int | None:
        return next((n for n in reversed(self.opened) if self.table_id(n) == table_id), None)


def evolve(now: Tournament | None, fact: facts.TournamentFact, at: Millis) -> Tournament:
    if isinstance(fact, facts.Announced):
        return Tournament(fact, at, _built_in(fact.bots))
    if now is None:
        raise ValueError("a tournament begins with its announcement")
    match fact:
        case facts.Entered():
            player = Identity(fact.handle, fact.kind)
            entrant = Entrant(fact.handle, player, None, fact.public_key, fact.cut is True)
            entrants = (*_without(now, fact.handle), entrant)
            return replace(now, entrants=entrants, entries=now.entries + 1)
        case facts.Withdrew():
            return replace(now, entrants=_without(now, fact.handle))
        case facts.DroppedOut():
            return replace(now, dropped_out=now.dropped_out | {now.place_of(fact.handle)})
        case facts.Started():
            return replace(now, fixtures=fixtures(fact.plan, len(now.entrants)))
        case facts.TableOpened():
            return replace(now, opened=(*now.opened, fact.number))
        case facts.TablePlayed():
            places = now.fixtures[fact.number].entrants
            absent = now.absent - {places[seat] for seat in fact.present}
            absent |= {places[seat] for seat in fact.absent}
            return replace(now, played={**now.played, fact.number: fact}, absent=absent)
        case facts.CalledOff():
            return replace(now, is_called_off=True, is_ended_by_operator=bool(fact.by_operator))
        case facts.Answered():
            return now
        case _:
            assert_never(fact)


def after(tournament: Tournament, news: Iterable[facts.TournamentFact]) -> Tournament:
    for fact in news:
        tournament = evolve(tournament, fact, tournament.created_at)
    return tournament


def _without(tournament: Tournament, handle: str) -> tuple[Entrant, ...]:
    return tuple(entrant for entrant in tournament.entrants if entrant.handle != handle)


def _built_in(levels: tuple[Level, ...]) -> tuple[Entrant, ...]:
    """`easy`, and if there are more of that level `easy-2` and so on."""
    counts = (levels[:place].count(level) + 1 for place, level in enumerate(levels))
    return tuple(
        Entrant(level if count == 1 else f"{level}-{count}", level=level)
        for level, count in zip(levels, counts, strict=True)
    )
