"""Verifies one history: against itself, and then against what its player kept."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from drey.audit.checks import kept
from drey.audit.checks.chain import revealed_secret
from drey.audit.checks.deal import check_deal_receipts, judge_deal
from drey.audit.checks.decisions import RefereeCheck
from drey.audit.checks.entries import check_proof
from drey.audit.reading.evidence import Evidence, read_evidence
from drey.audit.reading.history import read_histories, read_history
from drey.audit.reading.kept import Receipt, Saved, parse_key, read_proofs, read_receipts, read_seen
from drey.audit.reading.scanning import Scanned
from drey.audit.reading.sources import read_file
from drey.audit.reading.unpacking import unpacked
from drey.audit.report import (
    BotProof,
    Entered,
    Fault,
    OnBotMove,
    Report,
    SeenMatch,
    Summary,
    Unreadable,
    Unsound,
)
from drey.audit.summary import summarised, warnings
from drey.domain.ledger.proofs import Proof
from drey.domain.record.codec import encode_event
from drey.domain.record.events import Event
from drey.domain.record.secret import Secret
from drey.domain.table.state import Table
from drey.domain.terms import Seat

File = bytes | str | os.PathLike[str]
KeptReceipt = File | Mapping[str, object]


class Checks(Struct, frozen=True, kw_only=True):
    """What to check beyond the history's own word."""

    keys: tuple[str, ...] = ()
    receipts: tuple[Receipt, ...] = ()
    seen: tuple[Saved, ...] = ()
    seat: Seat | None = None
    bots: bool = False
    proofs: tuple[Proof, ...] = ()
    player_keys: tuple[str, ...] = ()

    def joined_by(self, evidence: Evidence) -> "Checks":
        return replace(
            self,
            receipts=(*self.receipts, *evidence.receipts),
            seen=tuple(sorted((*self.seen, *evidence.seen))),
            seat=evidence.seat if self.seat is None else self.seat,
            proofs=(*self.proofs, *evidence.proofs),
        )


class CheckedHistory(Struct, frozen=True):
    """The events that passed the chain and the referee, and either their table or the fault."""

    events: list[Event]
    secret: Secret | None
    outcome: Table | Fault
    lines: Sequence[int]
    """The line of its file on which each event begins."""
    evidence: Evidence | None = None
    """What its player kept, if that came in the same file."""

    def placed(self, fault: Fault) -> Fault:
        return replace(fault, line=self.lines[min(fault.version or 1, len(self.lines)) - 1])

    def of_table(self, table_id: str) -> "CheckedHistory":
        """Failed, if this is the history of any table but the one that was asked for."""
        if isinstance(self.outcome, Fault) or self.outcome.id == table_id:
            return self
        detail = f"table {table_id} was asked for, and this is table {self.outcome.id}"
        return replace(self, outcome=self.placed(Fault("link", detail, 1)))


def verify(
    history: File,
    *,
    keys: Iterable[str] | str = (),
    receipts: Iterable[KeptReceipt] | KeptReceipt = (),
    seen: Iterable[File] | File | None = None,
    seat: Seat | None = None,
    bots: bool = False,
    proof: File | None = None,
    player_keys: Iterable[str] | str = (),
) -> Report:
    """Audits one history, given as a path or as the file's bytes, as `drey verify` does.

    `keys` are the public keys in hex that may have signed it. Each of `receipts` is "VERSION:HASH",
    a deal receipt or a view as a dict, or a file of these.
    `seen` are files of filtered events that a player saved, and `seat` says whose they must be.
    With `bots`, every bot's move is computed again. `proof` is a file that must show the table in
    the ledger, and a seat must have signed with each of `player_keys`.

    Whatever is wrong with the history is in the report. A bad key, receipt, `seen` or `proof` file
    raises `ValueError`, as does a `seat` without `seen`.
    """
    files = [seen] if isinstance(seen, bytes | str | os.PathLike) else list(seen or ())
    if seat is not None and not files:
        raise ValueError("`seat` says whose events `seen` holds, so it needs `seen`")
    checks = Checks(
        keys=tuple(map(parse_key, _each(keys))),
        receipts=tuple(_receipts(receipts)),
        seen=tuple(sorted(each for file in files for each in read_seen(_content(file)))),
        seat=seat,
        bots=bots,
        proofs=() if proof is None else tuple(read_proofs(_content(proof))),
        player_keys=tuple(map(parse_key, _each(player_keys))),
    )
    try:
        content = _content(history)
        return judge(_check_evidence(content) or check_events(read_history(content)), checks)
    except Unreadable as error:
        return Report.of(error.fault)


def first_fault(events: Iterable[Event | bytes], secret: Secret | None = None) -> Fault | None:
    """Checks a table's events, decoded or as lines of JSON, from version 1 on.

    Given the table's `secret`, they may stop after any command. Without it they must reach the end.
    """
    lines = [each.strip() if isinstance(each, bytes) else encode_event(each) for each in events]
    try:
        outcome = check_events(read_history(b"\n".join(lines)), secret).outcome
    except Unreadable as error:
        return error.fault
    return outcome if isinstance(outcome, Fault) else None


def check_events(scanned: Sequence[Scanned], secret: Secret | None = None) -> CheckedHistory:
    """Checks a history against itself. Only with a `secret` may its table still be in play."""
    places, lines = [each.line for each in scanned], [each.text for each in scanned]
    known = secret or revealed_secret(lines)
    decisions = RefereeCheck(lines, known)
    try:
        table = decisions.run()
        if secret is None and not table.is_over:
            detail = f"the history is cut short: it stops at version {table.version}, with no end"
            raise Unsound(table.version + 1, "unfinished", detail)
    except Unsound as error:
        failed = CheckedHistory(decisions.events, known, error.fault, places)
        return replace(failed, outcome=failed.placed(error.fault))
    except Unreadable as error:
        raise type(error)(error.fault.detail, places[0]) from error
    return CheckedHistory(decisions.events, known, table, places)


def check_histories(content: bytes) -> Iterator[CheckedHistory]:
    """Of each history in a file. Raises `Unreadable` where no more can be told apart."""
    if checked := _check_evidence(content):
        yield checked
        return
    for history in read_histories(content):
        try:
            yield check_events(history)
        except Unreadable as error:
            yield CheckedHistory([], None, error.fault, [history[0].line])


def _check_evidence(content: bytes) -> CheckedHistory | None:
    if (evidence := read_evidence(content)) is None:
        return None
    checked = check_events(read_history(evidence.history)).of_table(evidence.table)
    return replace(checked, evidence=evidence)


def judge(checked: CheckedHistory, checks: Checks, on_bot_move: OnBotMove = None) -> Report:
    table, events, evidence = checked.outcome, checked.events, checked.evidence
    checks = checks.joined_by(evidence) if evidence else checks
    faults = [table] if isinstance(table, Fault) else []
    seen: SeenMatch | None = None
    bots: BotProof | None = None
    entered: Entered | None = None
    # Each of these may find something earlier among the events that passed.
    if events:
        with _noted(faults):
            kept.check_key(events, checks.keys)
        with _noted(faults):
            kept.check_receipts(events, checks.receipts)
            check_deal_receipts(events, checks.receipts)
        with _noted(faults):
            seen = kept.check_seen(events, checks.seen, checks.seat) if checks.seen else None
    if isinstance(table, Table):
        if evidence:
            with _noted(faults):
                kept.check_sent(table, events, evidence)
        with _noted(faults):
            kept.check_player_keys(table, checks.player_keys)
        with _noted(faults):
            entered = check_proof(table, checks.proofs, checks.keys) if checks.proofs else None
    if checks.bots and checked.secret:
        # Most audits run no search, and start sooner without it.
        from drey.audit.checks.bots import prove_bots

        with _noted(faults):
            bots = prove_bots(events, checked.secret, on_bot_move)
    if faults or isinstance(table, Fault):
        return Report.of(checked.placed(min(faults, key=lambda fault: fault.version or 0)))
    summary = summarised(table, events)
    unpinned = () if checks.keys else ("the signer was not checked against a known key",)
    gaps = [*_gaps(summary, checks, entered)]
    vouching = [receipt.cut.seat for receipt in checks.receipts if receipt.cut]
    deal, cut = judge_deal(table, vouching, checks.player_keys)
    if evidence and evidence.lost:
        lost = evidence.lost[0]
        reason = f"it may have been dealt in place of table {lost.table:.64}: {lost.why:.200}"
        deal, cut = "unproved", replace(cut, reason=reason, proved_for=())
    unproved = [f"the deal is not proved: {cut.reason}"] if deal == "unproved" else []
    is_wanting = gaps or (vouching and unproved) or (bots and bots.unproven)
    return Report(
        verdict="unproven" if is_wanting else "sound",
        table=summary,
        key_checked=bool(checks.keys),
        receipts=len(checks.receipts),
        seen=seen,
        bots=bots,
        warnings=(*gaps, *unproved, *unpinned, *warnings(summary, table, events)),
        player_keys=checks.player_keys,
        ledger=entered,
        deal=deal,
        cut=cut,
    )


def _gaps(summary: Summary, checks: Checks, entered: Entered | None) -> Iterator[str]:
    """What was asked for, and is neither shown nor disproved."""
    if entered and entered.closed is None:
        yield "the proof shows the table's opening and not its ending; fetch it again"
    if entered and not checks.keys and entered.public_key != summary.public_key:
        yield "the proof and the history have different signers; give the server's keys with --key"
    for signed in summary.signed:
        if signed.public_key in checks.player_keys and not signed.moves + signed.acts:
            yield f"seat {signed.seat} signed nothing, and anyone can name a public key"


@contextmanager
def _noted(faults: list[Fault]) -> Iterator[None]:
    try:
        yield
    except Unsound as error:
        faults.append(error.fault)


def _content(file: File) -> bytes:
    return unpacked(file) if isinstance(file, bytes) else read_file(Path(file))


def _receipts(given: Iterable[KeptReceipt] | KeptReceipt) -> Iterator[Receipt]:
    if isinstance(given, Mapping):
        yield from read_receipts(msgspec.json.encode(dict(given)))
    elif isinstance(given, str) and not os.path.lexists(given):
        yield Receipt.parse(given)
    elif isinstance(given, bytes | str | os.PathLike):
        yield from read_receipts(_content(given))
    else:
        for each in given:
            yield from _receipts(each)


def _each(given: Iterable[str] | str) -> Iterable[str]:
    return [given] if isinstance(given, str) else given
