"""Who wins how often: by game, by the order of play, by level and by player."""

from collections import defaultdict
from typing import get_args

from msgspec import Struct

from drey.audit.stats.games import Game
from drey.audit.stats.shuffles import Shuffles, Uniformity
from drey.domain.intervals import wilson
from drey.domain.terms import Ending, Level


class OfGame(Struct):
    game: str
    games: int = 0
    moves: int = 0
    endings: dict[Ending, int] = {}


class Record(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The games of one `order` among so many `seats`, or of one `level`, `player` or `guest`.

    `par` is the share of them that an average seat at the same tables won.
    """

    game: str
    seats: int | None = None
    order: int | None = None
    level: Level | None = None
    bot_version: int | None = None
    player: str | None = None
    guest: str | None = None
    games: int
    wins: int
    win_rate: float
    interval: tuple[float, float]
    par: float


class Stats(Struct, frozen=True):
    histories: int
    left_out: int
    repeated: int
    games: list[OfGame]
    orders: list[Record]
    levels: list[Record]
    players: list[Record]
    shuffles: Uniformity


class _Count(Struct):
    games: int = 0
    wins: int = 0
    par: float = 0.0

    def add(self, won: bool, par: float) -> None:
        self.games, self.wins, self.par = self.games + 1, self.wins + won, self.par + par

    def record(self, game: str, **whose: object) -> Record:
        return Record(
            game=game,
            games=self.games,
            wins=self.wins,
            win_rate=round(self.wins / self.games, 4),
            interval=wilson(self.wins, self.games),
            par=round(self.par / self.games, 4),
            **whose,  # type: ignore[arg-type]
        )


class Results:
    def __init__(self) -> None:
        self._games: dict[str, OfGame] = {}
        self._orders: dict[tuple[str, int, int], _Count] = defaultdict(_Count)
        self._levels: dict[tuple[str, int, int], _Count] = defaultdict(_Count)
        self._players: dict[tuple[str, str, str], _Count] = defaultdict(_Count)
        self._shuffles = Shuffles()

    def add(self, game: Game) -> None:
        summary, name, seats = game.summary, game.summary.game, len(game.seats)
        of_game = self._games.setdefault(name, OfGame(name))
        of_game.games += 1
        of_game.moves += summary.moves
        of_game.endings[summary.ending] = of_game.endings.get(summary.ending, 0) + 1
        self._shuffles.add(name, game.commitment, game.measures)
        if summary.result is None or game.first_seat is None:
            return
        par = len(summary.result.winners) / seats
        for seat, played in enumerate(game.seats):
            # A resignation says nothing of what going first is worth.
            if summary.ending == "played_out":
                order = (seat - game.first_seat) % seats + 1
                self._orders[name, seats, order].add(seat in summary.result.winners, par)
            if played.level:
                strength = get_args(Level).index(played.level)
                count = self._levels[name, game.bot_version or 0, strength]
            else:
                kind = "player" if played.player else "guest"
                count = self._players[name, kind, played.player or played.name]
            count.add(bool(played.won), par)

    def stats(self, left_out: int, repeated: int) -> Stats:
        games = [self._games[name] for name in sorted(self._games)]
        orders = [
            count.record(game, seats=seats, order=order)
            for (game, seats, order), count in sorted(self._orders.items())
        ]
        levels = [
            count.record(game, level=get_args(Level)[strength], bot_version=version or None)
            for (game, version, strength), count in sorted(self._levels.items())
        ]
        players = [
            count.record(game, **{kind: name})
            for (game, kind, name), count in sorted(self._players.items())
        ]
        players.sort(key=lambda record: -record.games)
        histories = sum(each.games for each in games)
        uniformity = self._shuffles.judged()
        return Stats(histories, left_out, repeated, games, orders, levels, players, uniformity)
