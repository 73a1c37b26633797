"""The envelope of an event, and the hash chain that runs through a table's events."""

import hashlib

import msgspec
from msgspec import Struct

from drey.domain.record.secret import framed
from drey.domain.shapes import Fact
from drey.domain.terms import Millis

FORMAT_VERSION = 1

canonical = msgspec.json.Encoder(order="sorted").encode
"""RFC 8785 for what events hold: ASCII keys, safe integers, and no floats."""


class Unhashed(Struct, frozen=True):
    version: int
    at: Millis
    type: str
    data: Fact
    salt: str

    def signed_message(self, previous_hash: str) -> bytes:
        """What the server signs of a last event whose data has no signature yet."""
        return framed("drey/signature", previous_hash, canonical(self))

    def chained(self, previous_hash: str) -> "Event":
        digest = hashlib.sha256(previous_hash.encode() + canonical(self)).hexdigest()
        return Event(self.version, self.at, self.type, self.data, self.salt, digest)


class Event(Struct, frozen=True):
    """One line of a history: the whole truth, for nobody's eyes until the table is over."""

    version: int
    at: Millis
    type: str
    data: Fact
    salt: str
    hash: str
