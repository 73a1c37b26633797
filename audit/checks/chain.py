"""The checks that need no game's rules, made on what the file itself says."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from drey.audit.report import Unsound
from drey.domain.record.events import Event, canonical
from drey.domain.record.facts import TableEnded
from drey.domain.record.secret import SECRET_BYTES, Secret, framed
from drey.domain.record.signing import KEY_BYTES, is_signed
from drey.domain.terms import Millis

SIGNATURE_BYTES = 64


class Recorded(Struct, forbid_unknown_fields=True):
    """An event with its `data` left untyped, so that nothing is dropped or filled in."""

    version: int
    at: Millis
    type: str
    data: dict[str, Any]
    salt: str
    hash: str

    def unhashed(self) -> bytes:
        return canonical(
            {
                "at": self.at,
                "data": self.data,
                "salt": self.salt,
                "type": self.type,
                "version": self.version,
            }
        )


_decode = msgspec.json.Decoder(Recorded).decode


def is_hex(text: object, size: int) -> bool:
    """Lower case only: another spelling of a signature would give a history a second head."""
    return isinstance(text, str) and re.fullmatch(f"[0-9a-f]{{{2 * size}}}", text) is not None


def data_of(kind: str, lines: Sequence[bytes]) -> Iterator[dict[str, Any]]:
    """A look ahead at the events of one type, none of which has been checked."""
    mark = kind.encode()
    for line in lines:
        if mark in line:
            try:
                event = _decode(line)
            except msgspec.ValidationError:
                continue
            if event.type == kind:
                yield event.data


def revealed_secret(lines: Sequence[bytes]) -> Secret | None:
    """The secret that the first event commits to, if the history gives it away."""
    try:
        commitment = _decode(lines[0]).data.get("commitment")
    except msgspec.ValidationError:
        return None
    secrets = (_secret_in(data) for data in data_of(TableEnded.kind, lines[::-1]))
    return next((each for each in secrets if each and each.commitment == commitment), None)


def check_links(lines: Sequence[bytes], secret: Secret | None) -> None:
    """All that can be checked of a history without its game."""
    events: list[Recorded] = []
    for line in lines:
        events.append(linked(line, events, secret))


def linked(line: bytes, earlier: Sequence[Event | Recorded], secret: Secret | None) -> Recorded:
    """The event that follows these, once it has passed. With no secret its salt goes unchecked."""
    version = len(earlier) + 1
    head, last_at = (earlier[-1].hash, earlier[-1].at) if earlier else ("", 0)
    try:
        event = _decode(line)
    except msgspec.ValidationError as error:
        raise Unsound(version, "shape", f"this is not an event: {error}") from error
    if event.version != version:
        raise Unsound(version, "chain", _out_of_place(event, version))
    if _hash(head, event.unhashed()) != event.hash:
        raise Unsound(version, "chain", _changed(line))
    terms: Any = (earlier[0] if earlier else event).data
    commitment = terms.get("commitment") if isinstance(terms, dict) else terms.commitment
    if secret and secret.commitment != commitment:
        raise Unsound(version, "commitment", "it commits to another secret than the table's")
    if event.at < last_at:
        raise Unsound(version, "time", f"time runs backwards, by {last_at - event.at} ms")
    if secret and event.salt != secret.salt(version):
        raise Unsound(version, "salt", "the salt does not derive from the table's secret")
    if event.type == TableEnded.kind:
        _check_seal(event, head, commitment)
    return event


def seal_of(lines: Sequence[bytes]) -> tuple[str | None, str | None]:
    """The head of these events if each hash holds, and the key that signed them if one did.

    Whoever signed or published the head answers for all of them, whatever else is wrong.
    """
    previous = head = ""
    for line in lines:
        event = msgspec.json.decode(line)
        previous, recorded = head, event.pop("hash", None)
        if (head := _hash(previous, canonical(event))) != recorded:
            return None, None
    try:
        return head, _signer(_decode(lines[-1]), previous)
    except (msgspec.ValidationError, Unsound):
        return head, None


def _hash(previous: str, unhashed: bytes) -> str:
    return hashlib.sha256(previous.encode() + unhashed).hexdigest()


def _changed(line: bytes) -> str:
    hint = "" if line.isascii() else ", if only by saving its text in another encoding or form"
    return f"the hash does not follow from this event and the one before: it was changed{hint}"


def _out_of_place(event: Recorded, version: int) -> str:
    why = "missing or out of order" if event.version > version else "repeated or out of order"
    return f"version {event.version} stands where {version} belongs: an event is {why}"


def _secret_in(data: dict[str, Any]) -> Secret | None:
    text = data.get("secret", "")
    return Secret(bytes.fromhex(text)) if is_hex(text, SECRET_BYTES) else None


def _check_seal(event: Recorded, previous_hash: str, commitment: object) -> None:
    secret = _secret_in(event.data)
    if secret is None or secret.commitment != commitment:
        detail = "the secret revealed here is not the one that the first event committed to"
        raise Unsound(event.version, "commitment", detail)
    _signer(event, previous_hash)


def _signer(event: Recorded, previous_hash: str) -> str:
    unsigned = dict(event.data)
    signature, key = unsigned.pop("signature", ""), unsigned.get("public_key", "")
    if not (is_hex(signature, SIGNATURE_BYTES) and is_hex(key, KEY_BYTES)):
        detail = "`signature` or `public_key` is missing, or is not lower-case hex of its length"
        raise Unsound(event.version, "signature", detail)
    message = framed("drey/signature", previous_hash, replace(event, data=unsigned).unhashed())
    if not is_signed(key, signature, message):
        detail = "the signature was not made over this history by the key that it names"
        raise Unsound(event.version, "signature", detail)
    return str(key)
