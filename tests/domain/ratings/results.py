"""Rated results, written as briefly as a scoresheet."""

from msgspec.structs import replace

from drey.domain.ledger.entries import Closed, RatedSeat
from drey.domain.ratings.fold import Standing, rate
from drey.domain.ratings.levels import FIRST_RATED_BOTS
from drey.domain.terms import LEVELS


def result(winners, losers="", resigned="", absent="", game="truffles"):
    """Each is names with spaces between. Those that are levels are bots."""
    winners, losers, resigned, absent = map(str.split, (winners, losers, resigned, absent))
    last = 1 + len(winners) + len(losers)
    seats = [
        *(_seat(name, 1, won=True) for name in winners),
        *(_seat(name, 1 + len(winners)) for name in losers),
        *(_seat(name, last) for name in resigned),
        *(_seat(name, last, absent=True) for name in absent),
    ]
    return Closed(game=game, table_hash="", head="", ended_at=7, rated=tuple(seats))


def _seat(name, rank, *, won=False, absent=False):
    if name in LEVELS:
        return RatedSeat(rank, won, level=name, bot_version=FIRST_RATED_BOTS)
    return RatedSeat(rank, won, name, "person", absent=absent)


def settled(rating):
    return Standing("person", rating, 60.0)


def _copy(standing):
    return replace(standing, against={}, taken={**standing.taken})


def after(*results, **before):
    """By handle, at the game of the first result."""
    game = results[0].game
    standings = {handle: {game: _copy(standing)} for handle, standing in before.items()}
    for each in results:
        rate(standings, each)
    return {handle: games[game] for handle, games in standings.items()}
