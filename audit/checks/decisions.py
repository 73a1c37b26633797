"""Has the server's own referee decide every command again, and compares the events."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, cast

import msgspec

from drey.audit.checks import chain, intents
from drey.audit.checks.chain import Recorded
from drey.audit.report import FaultKind, Unreadable, Unsound
from drey.domain.record import codec, facts
from drey.domain.record.events import Event, canonical
from drey.domain.record.secret import SECRET_BYTES, Secret
from drey.domain.refusals import Cause, Refusal
from drey.domain.shapes import Fact
from drey.domain.table.decide import Decision, create, decide
from drey.domain.table.draft import Context
from drey.domain.table.state import Table

_KIND_BY_TYPE: dict[str, FaultKind] = {
    facts.PileShuffled.kind: "shuffle",
    facts.PlayBegan.kind: "shuffle",
    facts.TableEnded.kind: "result",
    facts.TurnTimedOut.kind: "timeout",
    facts.MoveMade.kind: "label",
}
_KIND_BY_CAUSE: dict[Cause, FaultKind] = {Cause.NOT_DUE: "timeout", Cause.NOT_YOUR_TURN: "turn"}
_QUOTED_LENGTH = 120


class Redecider:
    """Goes through a history once. `events` holds those that have passed, typed."""

    def __init__(self, lines: Sequence[bytes], secret: Secret | None) -> None:
        self.events: list[Event] = []
        self._lines = lines
        self._secret = secret
        self._seal = _RecordedSeal(lines)
        self._steps: list[codec.Step] = []

    def run(self) -> Table:
        """The table after the last event. Raises `Unsound` at the first that is wrong."""
        recorded = chain.linked(self._lines, self._secret)
        first = next(recorded)
        terms = self._terms(first)
        secret = _RecordedSecret(self._lines, self._secret, terms.commitment)
        event = first
        try:
            opening = Context(first.at, secret, self._seal)
            table = self._follow(create(intents.creation(terms, None), opening), first, recorded)
            for event in recorded:
                fact = self._fact(event, terms.game)
                if event.version == 2 and isinstance(fact, facts.SeatTaken) and fact.host:
                    seated = create(intents.creation(terms, fact), opening)
                    decision = Decision(seated.events[1:], seated.table)
                else:
                    command = intents.command_behind(table, fact)
                    decision = decide(table, command, Context(event.at, secret, self._seal))
                table = self._follow(decision, event, recorded)
        except Refusal as refusal:
            kind = _KIND_BY_CAUSE.get(refusal.cause, "rule")
            detail = f"the referee refuses this `{event.type}`: {refusal.detail}"
            raise Unsound(event.version, kind, detail) from refusal
        table.head = self.events[-1].hash
        return table

    def _terms(self, first: Recorded) -> facts.TableCreated[Any]:
        if first.type != facts.TableCreated.kind:
            raise Unsound(1, "shape", f"a history begins with `{facts.TableCreated.kind}`")
        try:
            self._steps = codec.steps_from(self._lines[0])
        except codec.UnknownVersion as error:
            raise Unreadable(str(error)) from error
        except codec.Undecodable as error:
            raise Unsound(1, "shape", str(error)) from error
        return cast("facts.TableCreated[Any]", self._fact(first, None))

    def _fact(self, event: Recorded, game: str | None) -> Fact:
        try:
            return codec.decode_event(self._lines[event.version - 1], game).data
        except codec.Undecodable as error:
            detail = f"this is no event that a referee writes: {error}"
            raise Unsound(event.version, "shape", detail) from error

    def _follow(self, decision: Decision, first: Recorded, rest: Iterator[Recorded]) -> Table:
        if not decision.events:
            detail = f"this `{first.type}` changes nothing, so a referee would not record it"
            raise Unsound(first.version, "rule", detail)
        for due in decision.events:
            event = first if due.version == first.version else next(rest, None)
            if event is None:
                detail = f"the history is cut short: a `{due.type}` must follow"
                raise Unsound(due.version, "unfinished", detail)
            self._compare(due, event)
            self.events.append(
                Event(due.version, due.at, due.type, due.data, event.salt, event.hash)
            )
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
    """The true secret's shuffles, or with none those that the history records.

    A history with no true secret fails at its end in any case. Taking its shuffles on trust
    until then lets an earlier fault be named first.
    """

    def __init__(self, lines: Sequence[bytes], true: Secret | None, commitment: str) -> None:
        super().__init__(true.value if true else bytes(SECRET_BYTES))
        self._commitment = commitment
        self._trusted = None if true else chain.data_of(facts.PileShuffled.kind, lines)

    @property
    def commitment(self) -> str:
        return self._commitment

    def salt(self, version: int) -> str:
        return ""  # The chain checks salts, and deriving each twice would slow an audit by a tenth.

    def shuffled(self, draw: int, entropy: Sequence[str], items: Iterable[str]) -> list[str]:
        if self._trusted is None:
            return super().shuffled(draw, entropy, items)
        pile, order = sorted(items), next(self._trusted, {}).get("order")
        return order if isinstance(order, list) and sorted(order, key=str) == pile else pile
