"""Tables played through a store."""

import asyncio
import random
import time
from dataclasses import dataclass

from msgspec import UNSET

from drey.audit import first_fault
from drey.domain.record.facts import Identity
from drey.domain.record.signing import ServerKey
from drey.domain.table import commands
from drey.domain.table.state import Table
from drey.services.seeks import Pool
from drey.store.backup.export import export
from drey.store.backup.file import BackupReader
from drey.store.backup.reindex import reindex
from drey.store.backup.restore import restore
from drey.store.backup.tally import Tally
from drey.store.backup.verifying import verify
from drey.store.errors import Unavailable
from drey.store.settings import StoreSettings
from tests.waiting import PATIENCE

KEY_BYTES = bytes(range(32))
KEY = ServerKey(KEY_BYTES)


def settings_for(url, **settings):
    return StoreSettings(redis_url=url, **{"bot_delay": 0, "redis_timeout": PATIENCE, **settings})


def terms(**chosen):
    usual = {"game": "truffles", "seats": 2, "name": "Host", "bot_level": "easy"}
    return commands.Create(table="", **usual | chosen)


@dataclass
class Party:
    """A table, as last answered, and the tokens of its people by seat."""

    table: Table
    tokens: list[str]

    @property
    def id(self):
        return self.table.id

    def next_move(self, choice=None):
        """The token and the command of a legal move, the same each time for one ply."""
        table = self.table
        legal = table.game.legal_moves(table.position)
        move = random.Random(table.ply).choice(legal) if choice is None else legal[choice]
        return self.tokens[table.to_move], lambda by: commands.MakeMove(by, table.ply, move)

    async def move(self, store, choice=None):
        self.table = (await store.referee.submit(self.id, *self.next_move(choice))).table

    async def send(self, store, command, seat=0, **keyed):
        self.table = (
            await store.referee.submit(self.id, self.tokens[seat], command, **keyed)
        ).table
        return self.table

    async def chat(self, store, text="hello", seat=0, **keyed):
        return await self.send(store, lambda by: commands.Chat(by, text), seat, **keyed)

    async def play_out(self, store):
        while not self.table.is_over:
            await self.move(store)
        return self

    async def abandon(self, store):
        for seat in range(len(self.tokens)):
            if not self.table.is_over:
                await self.send(store, commands.Abandon, seat)
        return self


async def waiting(store, people=1, seed=None, **chosen):
    made = await store.referee.create(terms(**chosen), seed=seed)
    party = Party(made.table, [made.token])
    for seat in range(1, people):
        joined = await store.referee.join(party.id, commands.Join(f"Guest {seat}"))
        party.table = joined.table
        party.tokens.append(joined.token)
    return party


async def started(store, people=2, first_seat=0, seed=1, **chosen):
    party = await waiting(store, people, seed, **chosen)
    await party.send(store, lambda by: commands.Start(by, first_seat=first_seat))
    return party


async def seek(store, handle, bots_after=UNSET, seats=2, game="nuts", rated=True, key=None, **join):
    player = Identity(handle, "person")
    pool = Pool(game, seats, rated, takes_bots=bots_after is not UNSET)
    command = commands.Join(handle, player=player, bots_after=bots_after, **join)
    return await store.seeks.seat(pool, player, command, key)


async def latest(store, table):
    return (await store.tables.load(table.id)).table


async def events_of(store, table_id, kind=None):
    stored = await store.tables.load(table_id)
    events = await store.tables.events(stored, 0, stored.table.version)
    return [event for event in events if kind in (None, event.type)]


async def once(store, table_id, condition):
    """The table, once it meets the condition."""
    async with asyncio.timeout(PATIENCE):
        table = (await store.tables.load(table_id)).table
        while not condition(table):
            assert not table.is_over
            table = (await store.tables.wait(table_id, table.version, PATIENCE)).table
    return table


async def eventually(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.01)


async def until_true(ask):
    async with asyncio.timeout(PATIENCE):
        while not await ask():
            await asyncio.sleep(0.01)


async def persisting(call):
    """Tries again while the store is unavailable, as a client that gets a 503 does."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            return await call()
        except Unavailable:
            if time.monotonic() > deadline:
                raise
            await asyncio.sleep(0.05)


async def caught_up(store):
    """Runs the followers until they have passed every milestone."""
    async with asyncio.timeout(PATIENCE), store.following.running():
        while any(await store.outboxes.lengths()):
            await asyncio.sleep(0.02)


async def history_of(store, table_id):
    stored = await store.tables.load(table_id)
    return b"".join([lines async for lines in store.tables.history(stored)])


async def exported(store, path):
    await export(store, path, first_fault, tally := Tally())
    return tally


async def reindexed(store):
    await reindex(store, tally := Tally())
    return tally


async def restored(store, path):
    tally = Tally()
    with path.open("rb") as file:
        backup = BackupReader(file)
        unsound = verify(store, backup, first_fault, tally)
        await restore(store, backup, unsound, tally)
    return tally
