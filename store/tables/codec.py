"""How a table's stream is read, and what an append to it writes beside the events."""

import hashlib
from collections.abc import Sequence

import msgspec

from drey.domain.record.codec import decode_events
from drey.domain.record.events import Event, canonical
from drey.domain.record.facts import TableCreated
from drey.domain.table.evolve import fold
from drey.domain.table.state import Table
from drey.store.errors import Damaged, TooNew
from drey.store.log.codec import Effects, checked_chain
from drey.store.log.entries import EMPTY, Entry
from drey.store.redis import keys
from drey.store.redis.meter import current_caller
from drey.store.tables import due
from drey.store.tables.milestones import news_of
from drey.store.tables.stored_table import StoredTable, grown

TABLE = "table"


class TableCodec:
    kind = TABLE

    def __init__(self, bot_delay: float) -> None:
        self._bot_delay = bot_delay

    def folded(self, id: str, base: StoredTable | None, entries: Sequence[Entry]) -> StoredTable:
        game = None if base is None else base.table.terms.game
        events = checked_events(id, game, entries, EMPTY if base is None else base.tip)
        try:
            table = fold(events, None if base is None else base.table)
        except Exception as error:
            terms = events[0].data if base is None else base.table.terms
            if isinstance(terms, TableCreated) and terms.package:
                why = f"it was played by other rules of {terms.game}, from {terms.package}"
                raise TooNew(TABLE, why) from error
            raise Damaged(id, "its events do not make a game") from error
        if base is None:
            if table.id != id:
                raise Damaged(id, "its events are those of another table")
            if hashlib.sha256(entries[0].secret).hexdigest() != table.terms.commitment:
                raise Damaged(id, "its secret does not match its commitment")
        return grown(base, entries, events, table)

    def effects(
        self, before: StoredTable | None, after: StoredTable, *, is_retold: bool
    ) -> Effects:
        earlier = None if before is None else before.table
        effects = self.table_effects(earlier, after.table, is_retold=is_retold)
        if before is None and not is_retold and (caller := current_caller()):
            callers = keys.callers("idle", keys.shard_of(after.table.id))
            effects.writes.insert(0, ("HSET", callers, after.table.id, caller))
        effects.messages.append((keys.table_channel(after.table.id), str(after.table.version)))
        return effects

    def table_effects(self, before: Table | None, after: Table, *, is_retold: bool) -> Effects:
        """Its due entries, its place in the lobby, and its news for the followers."""
        id, shard = after.id, keys.shard_of(after.id)
        effects = Effects(news=news_of(before, after, is_retold=is_retold))
        writes, delay = effects.writes, self._bot_delay
        turn = due.next_turn(after, delay)
        for agenda in due.TURN_AGENDAS:
            key = keys.agenda(agenda, shard)
            if turn is None or turn[0] != agenda:
                writes.append(("ZREM", key, id))
            elif before and before.ply == after.ply and turn == due.next_turn(before, delay):
                writes.append(("ZADD", key, "NX", str(turn[1]), id))  # A lease on it stands.
            else:
                writes.append(("ZADD", key, str(turn[1]), id))
                effects.messages.append((keys.DUE_CHANNEL, f"{agenda} {shard} {turn[1]}"))
        idle = keys.agenda("idle", shard)
        if after.is_over:
            writes += ("ZREM", idle, id), ("HDEL", keys.callers("idle", shard), id)
            writes.append(("ZADD", keys.ended(shard), str(after.last_at), id))
        else:
            writes.append(("ZADD", idle, str(after.last_at), id))
        # Any event brings a waiting table back that had left the lobby as deserted.
        has_moved = before is None or before.status != after.status or after.status == "waiting"
        if after.terms.listed and has_moved:
            listed, unlisted = due.lobby_changes(after)
            scored = (part for member in listed for part in ("0", member))
            writes += ("ZADD", keys.lobby(shard), *scored), ("ZREM", keys.lobby(shard), *unlisted)
        return effects


def checked_events(
    table_id: str, game: str | None, entries: Sequence[Entry], after: tuple[int, str | None]
) -> list[Event]:
    decoded = decode_events((entry.line for entry in entries), game)
    return checked_chain(TABLE, table_id, entries, decoded, _hash_of, after)


def _hash_of(line: bytes, previous: str) -> str:
    # From the line and not the decoded event, which may have been upcast.
    fields = msgspec.json.decode(line)
    del fields["hash"]
    return hashlib.sha256(previous.encode() + canonical(fields)).hexdigest()
