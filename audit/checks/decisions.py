"""Has the server's own referee decide every command again, and compares the events."""

from collections.abc import Iterable, Sequence
from typing import Any, cast

import msgspec
from msgspec.structs import replace

from drey.audit.checks import chain, commands
from drey.audit.checks.chain import Recorded
from drey.audit.checks.packages import other_package
from drey.audit.report import FaultKind, OtherPackage, Unreadable, Unsound
from drey.domain.games.game import Step
from drey.domain.record import codec, facts
from drey.domain.record.codec import encode_event
from drey.domain.record.events import Event, canonical
from drey.domain.record.secret import SECRET_BYTES, Secret
from drey.domain.refusals import Cause, Refusal
from drey.domain.table.decide import Decision, create, decide_in_place
from drey.domain.table.draft import Context
from drey.domain.table.state import Table

_KIND_BY_TYPE: dict[str, FaultKind] = {
    facts.PileShuffled.kind: "shuffle",
    facts.PlayBegan.kind: "shuffle",
    facts.TableEnded.kind: "result",
    facts.TurnTimedOut.kind: "timeout",
    facts.CutTimedOut.kind: "timeout",
    facts.MoveMade.kind: "label",
}
_KIND_BY_CAUSE: dict[Cause, FaultKind] = {
    Cause.NOT_DUE: "timeout",
    Cause.NOT_YOUR_TURN: "turn",
    Cause.INVALID_SIGNATURE: "seat_signature",
    Cause.CUT_OUT_OF_ORDER: "cut",
    Cause.PLEDGE_MISMATCH: "cut",
    Cause.HISTORY_CHANGED: "cut",
}
_QUOTED_LENGTH = 120


class RefereeCheck:
    """Goes through a history once. `events` holds those that have passed, typed.

    A line that is, byte for byte, what the referee writes has the right hash, salt and data. Only
    other lines are taken apart, to find whether they differ in more than their spelling.
    """

    def __init__(self, lines: Sequence[bytes], secret: Secret | None) -> None:
        self.events: list[Event] = []
        self._lines = lines
        self._secret = secret
        self._seal = _RecordedSeal(lines)
        self._steps: list[Step] = []
        # The referee's hashes part from the history's once it has upcast an event, or lacks a salt.
        self._has_same_head = True

    def run(self) -> Table:
        """The table after the last event. Raises `Unsound` at the first that is wrong."""
        first = self._next()
        try:
            return self._decide_all(first)
        except (Unsound, Unreadable) as error:
            if other := other_package(first.data.get("game"), first.data.get("package")):
                chain.check_links(self._lines, self._secret)
                raise OtherPackage(other) from error
            raise

    def _decide_all(self, first: Recorded) -> Table:
        terms = self._terms(first)
        secret = self._secret or _RecordedSecret(self._lines, terms.commitment)
        opening = Context(first.at, secret, self._seal)
        try:
            table = self._follow(create(commands.creation(terms, None), opening))
            while table.version < len(self._lines):
                table = self._follow(self._decision(table, opening))
        except Refusal as refusal:
            event, kind = self._next(), _KIND_BY_CAUSE.get(refusal.cause, "rule")
            detail = f"the referee refuses this `{event.type}`: {refusal.detail}"
            raise Unsound(event.version, kind, detail) from refusal
        table.head = self.events[-1].hash
        return table

    def _decision(self, table: Table, opening: Context) -> Decision:
        if table.ending:
            detail = f"the table ended at version {table.version}, and the file goes on"
            raise Unsound(table.version + 1, "after_end", detail)
        try:
            event = self._typed(table.terms.game)
            fact = event.data
            if table.version == 1 and isinstance(fact, facts.SeatTaken) and fact.host:
                seated = create(commands.creation(table.terms, fact), opening)
                return Decision(seated.events[1:], seated.table)
            command = commands.command_behind(table, fact)
        except Unsound:
            self._next()  # An event that was changed or moved is named as that.
            raise
        return decide_in_place(table, command, Context(event.at, opening.secret, self._seal))

    def _next(self) -> Recorded:
        return chain.linked(self._lines[len(self.events)], self.events, self._secret)

    def _terms(self, first: Recorded) -> facts.TableCreated[Any]:
        if first.type != facts.TableCreated.kind:
            raise Unsound(1, "shape", f"a history begins with `{facts.TableCreated.kind}`")
        try:
            self._steps = codec.steps_from(self._lines[0])
        except codec.UnknownVersion as error:
            raise Unreadable(str(error)) from error
        except codec.Undecodable as error:
            raise Unsound(1, "shape", str(error)) from error
        return cast("facts.TableCreated[Any]", self._typed(None).data)

    def _typed(self, game: str | None) -> Event:
        try:
            return codec.decode_event(self._lines[len(self.events)], game)
        except codec.Undecodable as error:
            detail = f"this is no event that a referee writes: {error}"
            raise Unsound(len(self.events) + 1, "shape", detail) from error

    def _follow(self, decision: Decision) -> Table:
        if not decision.events:
            event = self._next()
            detail = f"this `{event.type}` changes nothing, so a referee would not record it"
            raise Unsound(event.version, "rule", detail)
        for due in decision.events:
            if due.version > len(self._lines):
                detail = f"the history is cut short: a `{due.type}` must follow"
                raise Unsound(due.version, "unfinished", detail)
            is_same = self._has_same_head and encode_event(due) == self._lines[due.version - 1]
            # The referee only copies an ending's signature, so the chain must check it.
            if not is_same or due.type == facts.TableEnded.kind:
                event = self._next()
                self._compare(due, event)
                self._has_same_head = event.hash == due.hash
                due = replace(due, salt=event.salt, hash=event.hash)
            self.events.append(due)
        if (cut := decision.table.open_cut) and cut.heads:
            # A reveal names the history's head, which may not be the referee's.
            heads = tuple(event.hash for event in self.events[-len(cut.heads) :])
            decision.table.cut = replace(cut, heads=heads)
        return decision.table

    def _compare(self, due: Event, event: Recorded) -> None:
        if event.type != due.type:
            kind = _KIND_BY_TYPE.get(due.type, "rule")
            detail = f"the rules lead to a `{due.type}` here, not a {event.type[:40]!r}"
            raise Unsound(due.version, kind, detail)
        data = codec.upcast(event.type, event.data, self._steps) if self._steps else event.data
        # As text, because to Python `true` equals 1.
        if canonical(data) != canonical(due.data):
            raise Unsound(due.version, _KIND_BY_TYPE.get(due.type, "rule"), _difference(due, data))
        if event.at != due.at:
            detail = (
                f"one command's events share one time, and this is {event.at - due.at} ms later"
            )
            raise Unsound(due.version, "time", detail)


def _difference(due: Event, found: dict[str, Any]) -> str:
    wanted = msgspec.to_builtins(due.data)
    key = next(key for key in (*wanted, *found) if _member(found, key) != _member(wanted, key))
    if due.type == facts.PileShuffled.kind and key == "order":
        return f"the {wanted['pile']} pile is not in the order that the secret and the entropy give"
    said, right = (_shortened(_member(data, key)) for data in (found, wanted))
    return f"`{key[:40]}` of this `{due.type}` is {said}, and by the rules it is {right}"


def _member(data: dict[str, Any], key: str) -> str:
    return canonical(data[key]).decode() if key in data else "absent"


def _shortened(text: str) -> str:
    return text if len(text) <= _QUOTED_LENGTH else f"{text[:_QUOTED_LENGTH]}..."


class _RecordedSeal:
    """Signs as the history did. The chain has checked that signature before it is compared."""

    def __init__(self, lines: Sequence[bytes]) -> None:
        self._lines = lines
        self._ending: dict[str, Any] | None = None

    @property
    def public_key(self) -> str:
        return self._recorded("public_key")

    def sign(self, message: bytes) -> str:
        return self._recorded("signature")

    def _recorded(self, key: str) -> str:
        if self._ending is None:
            self._ending = next(chain.data_of(facts.TableEnded.kind, self._lines), {})
        return str(self._ending.get(key))


class _RecordedSecret(Secret):
    """Stands in for a secret that is not revealed, with the shuffles that the history records.

    Such a history fails at its end in any case. Taking its shuffles on trust until then lets an
    earlier fault be named first.
    """

    def __init__(self, lines: Sequence[bytes], commitment: str) -> None:
        super().__init__(bytes(SECRET_BYTES))
        self._commitment = commitment
        shuffles = chain.data_of(facts.PileShuffled.kind, lines)
        self._trusted = (shuffle for shuffle in shuffles if not shuffle.get("given"))

    @property
    def commitment(self) -> str:
        return self._commitment

    def shuffled(self, draw: int, entropy: Sequence[str], items: Iterable[str]) -> list[str]:
        pile, order = sorted(items), next(self._trusted, {}).get("order")
        return order if isinstance(order, list) and sorted(order, key=str) == pile else pile
