"""Who wins how often: by game, by the order of play, by level and by player.

Wins are of the seats held, and an interval counts each game once.
"""

from collections import defaultdict
from typing import get_args

from msgspec import Struct
from msgspec.structs import asdict

from drey.audit.replay.deals import DealTotals
from drey.audit.stats.games import Game
from drey.audit.stats.shuffles import Shuffles, Uniformity
from drey.domain.intervals import wilson
from drey.domain.terms import Ending, Level


class GameTotals(Struct):
    game: str
    games: int = 0
    moves: int = 0
    endings: dict[Ending, int] = {}


class Record(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The games of one `order` among so many `seats`, or of one `level`, `player` or `guest`.

    A level can hold several seats in one game. So `wins` and `win_rate` are of `seats_held`, while
    `interval` counts each game once, as its seats' results hang together. `par` is the share that
    an average seat at the same tables won.
    """

    game: str
    seats: int | None = None
    order: int | None = None
    level: Level | None = None
    bot_version: int | None = None
    player: str | None = None
    guest: str | None = None
    games: int
    seats_held: int
    wins: int
    win_rate: float
    interval: tuple[float, float]
    par: float


class Stats(DealTotals):
    histories: int
    left_out: int
    repeated: int
    games: list[GameTotals]
    orders: list[Record]
    levels: list[Record]
    players: list[Record]
    shuffles: Uniformity


class _Count(Struct):
    games: int = 0
    seats: int = 0
    wins: int = 0
    par: float = 0.0
    last_game: int = 0

    def add_seat(self, game_number: int, won: bool, par: float) -> None:
        self.games += game_number != self.last_game
        self.last_game = game_number
        self.seats += 1
        self.wins += won
        self.par += par

    def record(self, game: str, **whose: object) -> Record:
        return Record(
            game=game,
            games=self.games,
            seats_held=self.seats,
            wins=self.wins,
            win_rate=round(self.wins / self.seats, 4),
            interval=wilson(self.wins * self.games / self.seats, self.games),
            par=round(self.par / self.seats, 4),
            **whose,  # type: ignore[arg-type]
        )


class Results:
    def __init__(self) -> None:
        self._games: dict[str, GameTotals] = {}
        self._orders: dict[tuple[str, int, int], _Count] = defaultdict(_Count)
        self._levels: dict[tuple[str, int, int], _Count] = defaultdict(_Count)
        self._players: dict[tuple[str, str, str], _Count] = defaultdict(_Count)
        self._shuffles = Shuffles()
        self._deals = DealTotals()

    def add(self, game: Game) -> None:
        summary, name, seats = game.summary, game.summary.game, len(game.seats)
        if summary.origin:  # Its caller chose the position, and its past is another game's.
            self._shuffles.practice += 1
            return
        totals = self._games.setdefault(name, GameTotals(name))
        totals.games += 1
        totals.moves += summary.moves
        totals.endings[summary.ending] = totals.endings.get(summary.ending, 0) + 1
        if game.deal:
            self._deals.count_deal(game.deal, summary.id)
        self._shuffles.add(name, game.commitment, game.measures, seeded=summary.seeded)
        if summary.result is None or game.first_seat is None:
            return
        par = len(summary.result.winners) / seats
        for seat, played in enumerate(game.seats):
            # A resignation says nothing of what going first is worth.
            if summary.ending == "played_out":
                order = (seat - game.first_seat) % seats + 1
                won = seat in summary.result.winners
                self._orders[name, seats, order].add_seat(totals.games, won, par)
            if played.level:
                strength = get_args(Level).index(played.level)
                count = self._levels[name, game.bot_version or 0, strength]
            else:
                kind = "player" if played.player else "guest"
                count = self._players[name, kind, played.player or played.name]
            count.add_seat(totals.games, bool(played.won), par)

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
        histories = sum(each.games for each in games) + self._shuffles.practice
        uniformity = self._shuffles.judged()
        deals = asdict(self._deals)
        return Stats(
            histories, left_out, repeated, games, orders, levels, players, uniformity, **deals
        )
