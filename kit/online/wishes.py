"""Which games a program wants."""

from typing import NamedTuple

from msgspec import Struct

from drey.domain.catalog import GAMES
from drey.domain.players.handles import handle_key
from drey.domain.voice import counted
from drey.kit.plain import Json


class Seek(NamedTuple):
    game: str
    seats: int


class Wishes(Struct, frozen=True, kw_only=True):
    """An empty `games`, `seats` or `hosts` takes any."""

    games: tuple[str, ...]
    seats: tuple[int, ...]
    hosts: tuple[str, ...]
    rated: bool | None
    least_seconds: int
    most_tables: int
    most_games: int | None
    seeks: tuple[Seek, ...]
    bots_after: int | None
    tournaments: tuple[str, ...]

    def objection(self, view: Json) -> str | None:
        """Why an invitation to this table is declined."""
        host = view.get("host_player", {}).get("handle", "")
        seconds, is_rated = view["turn_seconds"], view["rated"]
        if view["game"] not in (self.games or GAMES):
            return "the game is not in --game"
        if self.seats and len(view["seats"]) not in self.seats:
            return f"{len(view['seats'])} is not in --seats"
        if self.hosts and handle_key(host) not in map(handle_key, self.hosts):
            return "its host is not in --from"
        if self.rated not in (None, is_rated):
            return "it is rated" if is_rated else "it is not rated"
        if seconds is not None and seconds < self.least_seconds:
            return f"a turn of {counted(seconds, 'second')} is under --min-turn-seconds"
        return None
