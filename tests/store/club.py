"""A small server's worth of stored data, with a key of every kind, and what its users see of it."""

import re
from dataclasses import dataclass

from msgspec import to_builtins

from drey.domain.advice import THEMES
from drey.domain.puzzles.facts import PuzzleAttempted
from drey.domain.puzzles.stock import stock
from drey.domain.table import commands
from drey.domain.table.views import view_of
from drey.store.backup.archiving import Archiver
from drey.store.counters.usage import Limits
from drey.store.log.entries import Retry
from drey.store.redis import keys
from tests.source import ROOT
from tests.store.playing import caught_up, seek, started, terms, waiting


def documented_keys():
    """Each pattern in the manual's table of keys, as a regular expression, and its remedy."""
    text = (ROOT / "docs/storage.md").read_text("utf-8").partition("| Key, after")[2]
    rows = [line.split("|") for line in text.partition("\n\n")[0].splitlines()[2:]]
    return {
        name: (re.sub(r"[A-Z]+|\\\*", ".+", re.escape(f"drey:{name}")), remedy.strip())
        for _, names, _, remedy, _ in rows
        for name in re.findall("`(.+?)`", names)
    }


async def rated_game(store, winner, loser):
    made = await store.referee.create(
        terms(player=winner, rated=True, listed=True, turn_seconds=600)
    )
    id = made.table.id
    await store.referee.join(id, commands.Join(loser.handle, player=loser))
    await store.referee.submit(id, winner, commands.Start)
    await store.referee.submit(id, loser, commands.Resign)
    return id


async def new_players(store, *handles):
    return [(await store.accounts.register(handle, "person"))[0].identity for handle in handles]


async def attempt(store, handle, key=None):
    fact = PuzzleAttempted(next(iter(stock("nuts"))), "nuts", next(iter(THEMES)), {}, True)
    await store.learners.record(handle, lambda _: [fact], key and Retry(key * 16, bytes(16)))


@dataclass
class Club:
    handles: list[str]
    tables: list[str]
    tournament: str

    @classmethod
    async def held_in(cls, store):
        """The store needs an archive's folder."""
        await store.budgets.declare(Limits(running=100, stored=10**9))
        with store.budgets.charging(store.callers.digest("192.0.2.1")) as meter:
            meter.player = "ann"
            club = await cls._held_in(store)
        await store.keep_up()
        return club

    @classmethod
    async def _held_in(cls, store):
        ann, bob, cat = players = await new_players(store, "ann", "bob", "cat")
        archived = await rated_game(store, ann, bob)
        await store.epilogue_commands.chat(archived, ann, "Good game")
        for handle in ("ann", "bob"):
            await attempt(store, handle)
        await caught_up(store)
        await Archiver(store).move_due(2**60)
        await store.epilogue_commands.chat(await rated_game(store, bob, cat), bob, "Good game")
        await attempt(store, "bob")
        await waiting(store, listed=True)
        await started(store, player=cat, turn_seconds=600)
        await store.referee.create(terms(player=ann, rated=True, start="now"))
        await store.referee.create(terms(name=None, start="now"))
        await seek(store, "bob", key="once")
        cups = store.tournament_commands
        cup = await cups.announce(ann, "Cup", terms(name=None, turn_seconds=600), 1)
        for player in (ann, bob):
            await cups.enter(cup.id, player)
        await cups.start(cup.id, ann)
        await store.backfill.run()
        await caught_up(store)
        await store.answers.give("reviews", "subject", b"{}")
        await store.uptime.beat()
        await started(store, listed=True)  # Its news is still in the outbox.
        return cls([player.handle for player in players], await store.tables.all_ids(), cup.id)

    def questions(self):
        """By what each is about."""

        def table(id):
            async def ask(store):
                table = (await store.tables.load(id)).table
                views = [to_builtins(view_of(table, seat)) for seat in (None, 0)]
                return views, await store.tables.epilogues.chat(id, 0)

            return ask

        def player(handle):
            async def ask(store):
                account = await store.accounts.named(handle)
                await store.feeds.page(handle, None, 100)
                tables = (await store.lists.page(handle, "all", None, 100)).tables
                practice, ratings = await store.learners.of(handle), await store.ratings.of(handle)
                return account, [each.id for each in tables], practice, ratings

            return ask

        async def server(store):
            await store.exposition()
            await store.agendas.due_times(keys.TABLE_AGENDAS)
            lobby = (await store.lobby.page(limit=100)).tables
            leaders = (await store.leaderboards.page("truffles", None, None, 100)).items
            cups = (await store.tournaments.page(None, None, 100)).tournaments
            return (
                [each.id for each in lobby if each.id in self.tables],
                [(each.handle, each.standing) for each in leaders if each.handle in self.handles],
                [each.id for each in cups],
                await store.public_keys(),
            )

        return {
            **{id: table(id) for id in self.tables},
            **{handle: player(handle) for handle in self.handles},
            self.tournament: lambda store: store.tournaments.load(self.tournament),
            "the server": server,
        }

    async def answers(self, store):
        return {subject: await ask(store) for subject, ask in self.questions().items()}
