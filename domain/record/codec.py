"""Typed events to lines of JSON and back, each by the types of its own table's game.

`tests/audit/frozen` holds histories that must go on verifying. To change what is recorded:

1. Raise `FORMAT_VERSION`, or the game's `rules_version`.
2. Add a step from the old version to `FORMAT_STEPS`, or to the game's `upcasters`. A step rewrites
   an event's `data`. It cannot add, drop or rename events, so a changed rule becomes an option,
   which the step sets to the old rule.
3. Run `python -m tests.audit.freeze`, which adds histories of the new version.
"""

import operator
from collections.abc import Iterable, Iterator
from functools import cache, reduce
from typing import Any

import msgspec
from msgspec import Raw, Struct
from msgspec.json import Decoder

from drey.domain.catalog import GAMES
from drey.domain.games.game import AnyGame, Package, Step
from drey.domain.record.events import FORMAT_VERSION, Event
from drey.domain.record.facts import TABLE_FACTS, MoveMade, TableCreated, TableEnded
from drey.domain.shapes import Fact
from drey.domain.terms import Millis

Data = dict[str, Any]

FORMAT_STEPS: dict[int, Step] = {}
"""By the format version that each upcasts from."""


class Undecodable(ValueError):
    """A line that is not an event which this version of Drey knows."""


class UnknownVersion(Undecodable):
    """A table whose format, game or rules may be known to another version of Drey."""


class _Envelope(Struct, forbid_unknown_fields=True):
    version: int
    at: int
    type: str
    data: Raw
    salt: str
    hash: str


class _Versions(Struct):
    format: int
    game: str = ""
    rules: int = 0
    package: Package | None = None


_MALFORMED = (msgspec.MsgspecError, UnicodeError, RecursionError)

encode_event = msgspec.json.Encoder().encode
_decode_envelope = Decoder(_Envelope).decode
_decode_versions = Decoder(_Versions).decode
_decode_data = Decoder(Data).decode


def union_of(types: Iterable[type]) -> Any:
    return reduce(operator.or_, types)


def specialised(generic: Any, *parameters: Any) -> Any:
    """`generic[parameters]`, for types that are only known once the games are."""
    return generic[parameters]


def decode_event(line: bytes, game_id: str | None) -> Event:
    """The event in today's shape, with the salt and the hash that it was stored with.

    A table's first event names its own game, and is the only one that can be read without.
    """
    try:
        envelope = _decode_envelope(line)
        data = _terms(envelope) if envelope.type == TableCreated.kind else _fact(envelope, game_id)
    except _MALFORMED as error:
        raise Undecodable(str(error)) from error
    return Event(envelope.version, envelope.at, envelope.type, data, envelope.salt, envelope.hash)


def decode_events(lines: Iterable[bytes], game_id: str | None = None) -> Iterator[Event]:
    """One table's events. `game_id` is needed unless they begin with its first."""
    for line in lines:
        event = decode_event(line, game_id)
        if game_id is None and isinstance(event.data, TableCreated):
            game_id = event.data.game
        yield event


def ended_at(line: bytes) -> Millis | None:
    """When a table ended, if this is its ending. It needs no game, so the line alone will do."""
    try:
        envelope = _decode_envelope(line)
    except _MALFORMED as error:
        raise Undecodable(str(error)) from error
    return envelope.at if envelope.type == TableEnded.kind else None


def check_format(version: object) -> None:
    if type(version) is int and version > FORMAT_VERSION:
        detail = f"format version {version} is newer than this Drey's {FORMAT_VERSION}"
        raise UnknownVersion(f"{detail}; upgrade Drey to read it")
    if type(version) is int and version != FORMAT_VERSION and version not in FORMAT_STEPS:
        raise UnknownVersion(f"format version {version} is not one that this Drey reads")


def steps_from(first_line: bytes) -> list[Step]:
    """What upcasts the events of the table that begins with this line. None, if it is current."""
    try:
        return _steps(_decode_versions(_decode_envelope(first_line).data))
    except _MALFORMED as error:
        raise Undecodable(str(error)) from error


def upcast(kind: str, data: Data, steps: Iterable[Step]) -> Data:
    for step in steps:
        data = step(kind, data)
    if kind == TableCreated.kind:
        return data | {"format": FORMAT_VERSION, "rules": GAMES[data["game"]].rules_version}
    return data


def _steps(versions: _Versions) -> list[Step]:
    check_format(versions.format)
    game, rules = versions.game, versions.rules
    if game not in GAMES:
        raise UnknownVersion(f"there is no game {game[:40]!r} in this Drey{_advice(versions)}")
    current, upcasters = GAMES[game].rules_version, GAMES[game].upcasters
    if rules != current and rules not in upcasters:
        detail = f"this Drey has no rules version {rules} of {game}, only {current}"
        raise UnknownVersion(detail + _advice(versions))
    return [
        *(FORMAT_STEPS[version] for version in range(versions.format, FORMAT_VERSION)),
        *(upcasters[version] for version in range(rules, current)),
    ]


def _advice(versions: _Versions) -> str:
    if (package := versions.package) is None:
        return ""
    return f"; its rules are from {package}"


def _terms(envelope: _Envelope) -> Fact:
    versions = _decode_versions(envelope.data)
    steps = _steps(versions)
    data = _upcast_text(envelope, steps) if steps else envelope.data
    return _terms_decoder(GAMES[versions.game]).decode(data)


def _fact(envelope: _Envelope, game_id: str | None) -> Fact:
    if game_id is None:
        raise Undecodable(f"a table begins with `{TableCreated.kind}`")
    decoder = _decoders(GAMES[game_id]).get(envelope.type)
    if decoder is None:
        raise Undecodable(f"there is no event type {envelope.type[:40]!r} in {game_id}")
    try:
        return decoder.decode(envelope.data)
    except msgspec.ValidationError:
        steps = [step for _, step in sorted(FORMAT_STEPS.items())]
        steps += [step for _, step in sorted(GAMES[game_id].upcasters.items())]
        return decoder.decode(_upcast_text(envelope, steps))


def _upcast_text(envelope: _Envelope, steps: Iterable[Step]) -> bytes:
    return encode_event(upcast(envelope.type, _decode_data(envelope.data), steps))


@cache
def _terms_decoder(game: type[AnyGame]) -> Decoder[Fact]:
    return Decoder(specialised(TableCreated, game.options_type))


@cache
def _decoders(game: type[AnyGame]) -> dict[str, Decoder[Fact]]:
    facts = (*TABLE_FACTS, *game.fact_types)
    types = {fact.kind: fact for fact in facts if fact is not TableCreated}
    types[MoveMade.kind] = specialised(MoveMade, union_of(game.move_types))
    return {kind: Decoder(fact) for kind, fact in types.items()}
