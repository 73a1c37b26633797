"""Finding, taking and declining a rematch, whose id derives from that of the table before."""

import itertools
from typing import Literal

from msgspec import Struct

from drey.domain import limits
from drey.domain.record.facts import Identity
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands, rematch
from drey.domain.table.guards import require_status
from drey.domain.table.rematch import OldPlayer
from drey.domain.table.state import Table
from drey.domain.terms import HOST, Holder, Seat
from drey.services.epilogues import EpilogueCommands
from drey.services.referee import Outcome, Referee, Request
from drey.store.ids import Ids, token_hash
from drey.store.log.entries import Retry
from drey.store.tables.stored_table import Credential, StoredTable
from drey.store.tables.table_log import Tables

Standing = Literal["held", "seated", "none"]


class LeftOut(Refusal):
    """There is a rematch, and no seat at it for the caller."""

    def __init__(self, refusal: Refusal, table_id: str) -> None:
        super().__init__(refusal.cause, f"{refusal.detail}; it is the table {table_id}")
        self.table_id = table_id


class Offer(Struct, frozen=True):
    """A rematch, and one old player's part in it."""

    table: Table
    standing: Standing
    seat: Seat | None


class _Asker(Struct, frozen=True):
    """Somebody who has come along the chain of abandoned rematches, as far as `last`."""

    person: OldPlayer
    last: StoredTable
    next_id: str
    old_token: str | None
    """Stored tables may know them by tokens that derive from this one."""
    is_guest: bool

    def __post_init__(self) -> None:
        # Nobody can revoke a table's token, so it must never lead to a seat in a player's name.
        if self.is_guest and (player := self.person.player):
            detail = f"{player.handle} has claimed this seat, so a rematch takes their own token"
            raise Refusal(Cause.ALREADY_CLAIMED, detail)


class _Overtaken(Exception):
    """Another call has seated the caller meanwhile, or the rematch was called off."""


class Rematches:
    def __init__(
        self, referee: Referee, epilogues: EpilogueCommands, tables: Tables, ids: Ids
    ) -> None:
        self._referee = referee
        self._epilogues = epilogues
        self._tables = tables
        self._ids = ids

    async def offer(self, table_id: str, who: Credential, *, wait: bool = False) -> Offer | None:
        while True:
            asker, new = await self._chain_end(await self._asker(table_id, who))
            if new is not None:
                return self._offer(asker, new)
            if not wait:
                return None
            await self._tables.until_made(asker.next_id)

    async def decline(self, table_id: str, who: Credential) -> Offer | None:
        asker, new = await self._chain_end(await self._asker(table_id, who))
        if new is None:
            return None
        if new.table.status == "waiting" and self._offer(asker, new).standing == "seated":
            raise Refusal(Cause.ALREADY_SEATED, "you have taken your seat; leave it instead")
        if command := rematch.declining(asker.person, new.table):
            try:
                await self._referee.submit_own(asker.next_id, lambda _: command)
            except Refusal as refusal:
                if refusal.cause != Cause.WRONG_STATUS:
                    raise
            return await self.decline(table_id, who)  # It may have been called off meanwhile.
        return self._offer(asker, new)

    async def ask(self, table_id: str, who: Credential, *, retry_key: str | None = None) -> Outcome:
        """Seats the caller at the rematch, which the first to ask creates."""
        first, key = await self._asker(table_id, who), b""
        if retry_key is not None:
            scope = table_id, str(first.person.holder)
            key = self._ids.digest(self._ids.source("ask", retry_key, *scope))
        while True:
            try:
                outcome = await self._take(*await self._chain_end(first, key), key)
            except _Overtaken:
                continue
            if isinstance(who, Identity) and outcome.table.holder_of(who.handle) is None:
                # They sat down as a guest, and have claimed the old seat since.
                return await self._epilogues.claim(outcome.table.id, str(outcome.token), who)
            return outcome

    async def _asker(self, table_id: str, who: Credential) -> _Asker:
        old = await self._tables.load(table_id)
        person = OldPlayer.at(old.table, old.holder_of(who))
        require_status(old.table, "a rematch", "finished", "abandoned")
        token = who if isinstance(who, str) else None
        return _Asker(person, old, self._id_after(old), token, is_guest=token is not None)

    async def _chain_end(
        self, asker: _Asker, key: bytes = b""
    ) -> tuple[_Asker, StoredTable | None]:
        """The first table that was not abandoned, if it exists, or the one that answered `key`."""
        for _ in range(limits.REMATCHES):
            new = await self._tables.find_with_claims(asker.next_id)
            if new is None or new.table.status != "abandoned" or key in new.answered:
                return asker, new
            holder = self._place(asker, new)[1]
            if holder is None:
                person = asker.person.absent_from(new.table)
            else:
                person = OldPlayer.at(new.table, holder)
            asker = _Asker(person, new, self._id_after(new), None, asker.is_guest)
        detail = f"this table's rematch has been called off {limits.REMATCHES} times"
        raise Refusal(Cause.TABLE_LIMIT, f"{detail}; create a new table")

    async def _take(self, asker: _Asker, new: StoredTable | None, key: bytes) -> Outcome:
        table_id, retry = asker.next_id, Retry(key, key) if key else None
        if new is None:
            last = asker.last
            terms = rematch.terms_after(last.table, asker.person, table_id)
            seed = last.secret.value.hex() if terms.seeded else None
            token, _ = self._place(asker, None)
            if table := await self._referee.open(terms, seed, token, retry, is_fresh=False):
                return Outcome(table, HOST, token)
            raise _Overtaken
        if first := new.answered.get(key):
            new = new.as_of(await self._tables.at(new, first.version))
        token, holder = self._place(asker, new)
        is_host = holder == HOST
        if holder is not None and not _wants_seat_again(asker.person, new.table, holder):
            await self._tables.streams.confirm(table_id)
            table = new.table
            if key and not first:
                # The answer to a key must never change, so it is the table as they first saw it.
                is_seated_host = is_host and asker.person.seat is not None
                table = await self._tables.at(new, holder + is_seated_host)
            return Outcome(table, holder, token)

        def sit_down(at: StoredTable) -> commands.Join:
            if (
                self._place(asker, at) != (token, holder)
                or at.table.status == "abandoned"
                or (is_host and not _wants_seat_again(asker.person, at.table, HOST))
            ):
                raise _Overtaken
            return rematch.way_back(asker.person, at.table, is_host=is_host)

        request = Request(table_id, sit_down, None if is_host else token, retry, not is_host)
        try:
            outcome = await self._referee.carry_out(request)
        except Refusal as refusal:
            raise LeftOut(refusal, table_id) from None
        return Outcome(outcome.table, HOST, token) if is_host else outcome

    def _offer(self, asker: _Asker, new: StoredTable) -> Offer:
        table = new.table
        if (seat := table.viewer(self._place(asker, new)[1])) is not None:
            return Offer(table, "seated", seat)
        seat = asker.person.held_seat(table)
        return Offer(table, "none" if seat is None else "held", seat)

    def _place(self, asker: _Asker, new: StoredTable | None) -> tuple[str, Holder | None]:
        """Their token for the rematch, and its holder if they are there already.

        Whoever gave up their seat and asks again needs a new token, so there is a series.
        """
        person, issued = asker.person, list[tuple[str, Holder]]()
        earlier = "" if person.table_id == asker.last.table.id else f" {person.table_id}"
        for root in filter(None, (asker.old_token, f"{asker.next_id} {person.holder}{earlier}")):
            for number in itertools.count():
                token = self._ids.token(self._ids.source("rematch seat", root, str(number)))
                if new is None or (holder := new.holders.get(token_hash(token))) is None:
                    break
                issued.append((token, holder))
        if new is None:
            return token, None
        table = new.table
        # A player may have come by their invitation instead.
        if person.player and (holder := table.holder_of(person.player.handle)) is not None:
            issued.append((token, holder))
        seated = {occupant.holder for occupant in table.seats}
        if place := next((each for each in issued if each[1] in seated), None):
            return place
        return next((each for each in issued if each[1] == HOST), (token, None))

    def _id_after(self, old: StoredTable) -> str:
        return self._ids.table_id(self._ids.source("rematch", old.table.id))


def _wants_seat_again(person: OldPlayer, table: Table, holder: Holder) -> bool:
    """A host who leaves their seat keeps their token."""
    has_left = table.host_has_left and table.viewer(holder) is None
    return has_left and person.seat is not None and table.status == "waiting"
