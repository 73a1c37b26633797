"""What must hold when a table starts, by whatever route: everybody is there, within their limit."""

from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.domain.table.state import Table
from drey.domain.terms import HOST
from drey.store import clock
from drey.store.players.accounts import Accounts
from drey.store.players.bot_games import OPEN_BOT_GAMES, BotGames, lone_player
from drey.store.players.presence import Presence

_AT_THE_LIMIT = (
    f"a player has at most {OPEN_BOT_GAMES} rated games against bots alone open at once: "
    "finish or resign one"
)


class StartChecks:
    def __init__(self, accounts: Accounts, presence: Presence, bot_games: BotGames) -> None:
        self._accounts = accounts
        self._presence = presence
        self._bot_games = bot_games

    async def absentees(self, table: Table) -> list[str]:
        """At a waiting table: closed and barred accounts, and seekers who have gone."""
        if table.status != "waiting" or not table.ever_players:
            return []
        absent = await self._accounts.departed([*table.players, *table.invited])
        if table.terms.sought:
            absent += await self._presence.gone([h for h in table.players if h not in absent])
        return absent

    async def count_bot_game(self, table: Table) -> None:
        """For a table as its start will leave it. Raises a `Refusal` past the player's limit."""
        if (handle := lone_player(table)) and not await self._bot_games.of(handle).take(table.id):
            raise Refusal(Cause.PLAYER_LIMIT, _AT_THE_LIMIT)

    async def require_room_for_bot_game(self, handle: str) -> None:
        if not await self._bot_games.of(handle).has_room():
            raise Refusal(Cause.PLAYER_LIMIT, f"{_AT_THE_LIMIT}, or seek without `bots_after`")


def removal(table: Table, handle: str) -> commands.Command:
    """The server's command that takes an absent player off a waiting table."""
    if table.host_player and table.host_player.handle == handle and table.status == "waiting":
        return commands.Abandon(HOST)
    if handle in table.invited:
        return commands.Decline(handle)
    leaving = vacating(table, handle)
    if table.terms.sought and len(table.seats_of("human")) == 1:
        # A freed seat gives no item in a feed. An ending does, so a program knows to seek again.
        return commands.Expire(max(0, clock.now() - table.last_at) // 1000)
    return leaving


def vacating(table: Table, handle: str) -> commands.Command:
    """Frees a player's seat before the start. The server cannot sign a leaving for them."""
    holder = table.holder_of(handle)
    seat = table.viewer(holder)
    if holder is None or seat is None:
        raise Refusal(Cause.NOT_SEATED, f"{handle} has no seat at this table")
    if table.status != "waiting":
        raise Refusal(Cause.WRONG_STATUS, f"the table is {table.status}, and waits no longer")
    return commands.Unseat(HOST, seat) if table.seats[seat].public_key else commands.Leave(holder)
