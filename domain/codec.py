"""Events to lines of JSON and back. Every stored event is read here, and only here."""

import operator
from collections.abc import Iterable
from functools import cache, reduce
from typing import Any

import msgspec
from msgspec import Raw, Struct
from msgspec.json import Decoder

from drey.domain.catalog import GAMES
from drey.domain.events import FORMAT_VERSION, Event
from drey.domain.facts import TABLE_FACTS, MoveMade, TableCreated
from drey.domain.shapes import Fact


class Undecodable(ValueError):
    """A line that is not an event which this version of Drey knows."""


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


encode_event = msgspec.json.Encoder().encode
_decode_envelope = Decoder(_Envelope).decode
_decode_versions = Decoder(_Versions).decode


def union_of(types: Iterable[type]) -> Any:
    return reduce(operator.or_, types)


def specialised(generic: Any, *parameters: Any) -> Any:
    """`generic[parameters]`, for types that are only known once the games are."""
    return generic[parameters]


def decode_event(line: bytes) -> Event:
    try:
        envelope = _decode_envelope(line)
        if envelope.type == TableCreated.kind:
            decoder = _terms_decoder(_known_game(_decode_versions(envelope.data)))
        elif envelope.type in _decoders():
            decoder = _decoders()[envelope.type]
        else:
            raise Undecodable(f"there is no event type {envelope.type[:40]!r}")
        data = decoder.decode(envelope.data)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise Undecodable(str(error)) from error
    return Event(envelope.version, envelope.at, envelope.type, data, envelope.salt, envelope.hash)


def _known_game(versions: _Versions) -> str:
    if versions.format != FORMAT_VERSION:
        raise Undecodable(f"format version {versions.format} is not one that this Drey reads")
    if versions.game not in GAMES:
        raise Undecodable(f"there is no game {versions.game[:40]!r}")
    if versions.rules != GAMES[versions.game].rules_version:
        raise Undecodable(f"this Drey has no rules version {versions.rules} of {versions.game}")
    return versions.game


@cache
def _terms_decoder(game_id: str) -> Decoder[Fact]:
    return Decoder(specialised(TableCreated, GAMES[game_id].options_type))


@cache
def _decoders() -> dict[str, Decoder[Fact]]:
    games = GAMES.values()
    facts = (*TABLE_FACTS, *(fact for game in games for fact in game.fact_types))
    any_move = union_of(move for game in games for move in game.move_types)
    types = {fact.kind: fact for fact in facts if fact is not TableCreated}
    types[MoveMade.kind] = specialised(MoveMade, any_move)
    return {kind: Decoder(fact) for kind, fact in types.items()}
