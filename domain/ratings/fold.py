"""Players' standings, as a fold over the ledger's rated results in the ledger's order."""

from collections.abc import MutableMapping

from msgspec import Struct
from openskill.models import PlackettLuce

from drey.domain.ledger.entries import Closed, LedgerEntry, RatedSeat
from drey.domain.ratings.levels import level_ratings
from drey.domain.terms import Level, Millis, PlayerKind

FIRST_RATING = 1500.0
FIRST_DEVIATION = 250.0
PLOTTED_GAMES = 100

# With this beta, a lead of 400 between two settled ratings is odds of ten to one, as in Elo's.
# A model that sums over pairs of seats would let one lucky game of ten top the leaderboard.
_MODEL = PlackettLuce(mu=FIRST_RATING, sigma=FIRST_DEVIATION, beta=123.0, tau=6.0)
_PLACES = 3
"""Each result is rounded, so that the last bit of a machine's `exp` is not carried forward."""


class Outcomes(Struct):
    """Games in which a player ranked above, with, and below a level's best seat."""

    wins: int = 0
    ties: int = 0
    losses: int = 0


class Standing(Struct):
    """A player at one game."""

    kind: PlayerKind
    rating: float = FIRST_RATING
    deviation: float = FIRST_DEVIATION
    games: int = 0
    against: dict[Level, Outcomes] = {}
    history: list[tuple[Millis, int]] = []
    """When each of the last games ended, and the rating after it."""

    @property
    def is_provisional(self) -> bool:
        return self.deviation > 110


Standings = MutableMapping[str, dict[str, Standing]]
"""By handle, then by game."""


def rate(standings: Standings, entry: LedgerEntry) -> None:
    """Takes in the ledger's next entry. It touches only the handles that the entry names."""
    if not isinstance(entry, Closed) or len(entry.rated) < 2:
        return
    seats = [(seat, _standing(standings, entry.game, seat)) for seat in entry.rated]
    before = [
        _MODEL.rating(standing.rating, standing.deviation)
        if standing
        else _MODEL.rating(_level_rating(entry.game, seat), 0.0)
        for seat, standing in seats
    ]
    after = _MODEL.rate([[each] for each in before], ranks=[seat.rank for seat in entry.rated])
    for (seat, standing), [rated] in zip(seats, after, strict=True):
        if standing:
            standing.rating = round(rated.mu, _PLACES)
            standing.deviation = round(rated.sigma, _PLACES)
            standing.games += 1
            point = entry.ended_at, round(standing.rating)
            standing.history = [*standing.history, point][-PLOTTED_GAMES:]
            _count_outcomes(standing, seat.rank, entry.rated)


def _standing(standings: Standings, game: str, seat: RatedSeat) -> Standing | None:
    if seat.handle is None:
        return None
    return standings.setdefault(seat.handle, {}).setdefault(game, Standing(seat.kind or "person"))


def _level_rating(game: str, seat: RatedSeat) -> float:
    # A game can be resigned before any bot has moved, and then names no version.
    return level_ratings(game, seat.bot_version or 1)[seat.level or "medium"]


def _count_outcomes(standing: Standing, rank: int, seats: tuple[RatedSeat, ...]) -> None:
    for level in dict.fromkeys(seat.level for seat in seats if seat.level):
        theirs = min(seat.rank for seat in seats if seat.level == level)
        outcomes = standing.against.setdefault(level, Outcomes())
        outcomes.wins += rank < theirs
        outcomes.ties += rank == theirs
        outcomes.losses += rank > theirs
