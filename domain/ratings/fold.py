"""Players' standings, as a fold over the ledger's rated results in the ledger's order.

`model` says how far a result moves a rating. This says which rivals count. Handles cost nothing, so
a settled rating owes nothing to a provisional rival, and only so much to any one settled rival.
"""

from collections.abc import MutableMapping, Sequence
from math import fsum
from typing import NamedTuple

from msgspec import Struct

from drey.domain.ledger.entries import Closed, LedgerEntry, RatedSeat
from drey.domain.ratings.levels import FIRST_RATED_BOTS, level_ratings
from drey.domain.ratings.model import (
    FIRST_DEVIATION,
    FIRST_RATING,
    Estimate,
    chance_of_top,
    rounded,
    updated,
)
from drey.domain.terms import Level, Millis, PlayerKind

PLOTTED_GAMES = 100
SETTLED_DEVIATION = 100.0
SETTLING_GAMES = 40
"""These settle a rating at any deviation, as at ten seats most games say little."""
MOST_TAKEN = 100.0
"""The most points that a player can be up on one rival."""
MOST_OWED = 300.0
"""Losses to one rival beyond this cannot be won back from them, or losing would store up gains."""
_RIVALS_REMEMBERED = 100


class Outcomes(Struct):
    """Games in which a player ranked above, with, and below a level's best seat."""

    wins: int = 0
    ties: int = 0
    losses: int = 0


class Standing(Struct):
    kind: PlayerKind
    rating: float = FIRST_RATING
    deviation: float = FIRST_DEVIATION
    games: int = 0
    against: dict[Level, Outcomes] = {}
    history: list[tuple[Millis, int]] = []
    """When each of the last games ended, and the rating after it."""
    confirmed: Estimate | None = None
    """What the levels and settled rivals alone give, for as long as the rating differs from it."""
    confirming_games: int = 0
    """The games that moved the confirmed estimate."""
    taken: dict[str, float] = {}
    """By a settled rival's handle, the points won from them less the points lost to them."""

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.rating, self.deviation)

    @property
    def confirmed_estimate(self) -> Estimate:
        return self.confirmed or self.estimate

    @property
    def has_played_enough(self) -> bool:
        """Against the levels and settled rivals. Once true, it stays so."""
        is_sure = self.confirmed_estimate.deviation <= SETTLED_DEVIATION
        return is_sure or self.confirming_games >= SETTLING_GAMES

    @property
    def is_provisional(self) -> bool:
        return self.confirmed is not None or not self.has_played_enough


Standings = MutableMapping[str, dict[str, Standing]]
"""By handle, then by game."""


class _Rival(NamedTuple):
    """A seat as it stood before the game."""

    seat: RatedSeat
    rating: float
    is_settled: bool


def rate(standings: Standings, entry: LedgerEntry) -> None:
    """Takes in the ledger's next entry. It touches only the handles that the entry names."""
    if not isinstance(entry, Closed) or len(entry.rated) < 2:
        return
    game = entry.game
    players = {
        seat.handle: standings.setdefault(seat.handle, {}).setdefault(
            game, Standing(seat.kind or "person")
        )
        for seat in entry.rated
        if seat.handle
    }
    present = [
        _as_rival(game, seat, players.get(seat.handle or ""))
        for seat in entry.rated
        if not seat.absent
    ]
    ceiling = level_ratings(game, FIRST_RATED_BOTS)["hard"]
    for seat in entry.rated:
        if standing := players.get(seat.handle or ""):
            rivals = [rival for rival in present if rival.seat.handle != seat.handle]
            _move_rating(standing, seat, rivals, ceiling)
            standing.games += 1
            point = entry.ended_at, round(standing.rating)
            standing.history = [*standing.history, point][-PLOTTED_GAMES:]
            _count_outcomes(standing, seat.rank, entry.rated)


def _as_rival(game: str, seat: RatedSeat, standing: Standing | None) -> _Rival:
    if standing:
        return _Rival(seat, standing.rating, not standing.is_provisional)
    levels = level_ratings(game, seat.bot_version or FIRST_RATED_BOTS)
    return _Rival(seat, levels[seat.level or "medium"], is_settled=True)


def _move_rating(
    standing: Standing, seat: RatedSeat, rivals: Sequence[_Rival], ceiling: float
) -> None:
    if not _decided_against(seat, rivals):
        return
    has_played_enough = standing.has_played_enough
    confirmed = _confirmed_after(standing, seat, rivals)
    if has_played_enough:
        # The rating joins the confirmed one, but never by falling on a win or rising on a loss.
        rating = (max if seat.won else min)(standing.rating, confirmed.rating)
        shown = Estimate(rating, confirmed.deviation)
    else:
        shown = _after(standing.estimate, seat, rivals)
        # Wins that nothing confirms bring a rating ever nearer to the ceiling, and never past it.
        halfway = rounded((standing.rating + ceiling) / 2)
        highest = max(standing.rating, halfway, confirmed.rating)
        shown = Estimate(min(shown.rating, highest), shown.deviation)
    standing.rating, standing.deviation = shown.rating, shown.deviation
    standing.confirmed = None if confirmed == shown else confirmed


def _confirmed_after(standing: Standing, seat: RatedSeat, rivals: Sequence[_Rival]) -> Estimate:
    """Also brings `confirming_games` and `taken` up to date."""
    before = standing.confirmed_estimate
    counted = [rival for rival in rivals if _confirms(rival, seat, standing)]
    if not (opposed := _decided_against(seat, counted)):
        return before
    after = _after(before, seat, counted)
    even_share, shares = (after.rating - before.rating) / len(opposed), []
    for rival in opposed:
        share = even_share
        if handle := rival.seat.handle:
            taken = standing.taken.get(handle, 0.0)
            share = min(share, MOST_TAKEN - taken)
            standing.taken[handle] = max(-MOST_OWED, rounded(taken + share))
        shares.append(share)
    most_first = sorted(standing.taken.items(), key=lambda pair: (-pair[1], pair[0]))
    standing.taken = dict(most_first[:_RIVALS_REMEMBERED])
    standing.confirming_games += 1
    return Estimate(rounded(before.rating + fsum(shares)), after.deviation)


def _confirms(rival: _Rival, seat: RatedSeat, standing: Standing) -> bool:
    if seat.won and not rival.seat.won and rival.seat.handle:
        return rival.is_settled and standing.taken.get(rival.seat.handle, 0.0) < MOST_TAKEN
    # Whoever walks away from a deal pays for it, even to a newcomer.
    return rival.is_settled or (seat.absent and rival.seat.rank < seat.rank)


def _decided_against(seat: RatedSeat, rivals: Sequence[_Rival]) -> list[_Rival]:
    """Those whom a winner beat, or those who ranked above a seat that did not win."""
    if seat.won:
        return [rival for rival in rivals if not rival.seat.won]
    return [rival for rival in rivals if rival.seat.rank < seat.rank]


def _after(before: Estimate, seat: RatedSeat, rivals: Sequence[_Rival]) -> Estimate:
    opposed = len(_decided_against(seat, rivals))
    top = len(rivals) + 1 - opposed if seat.won else opposed
    chance = chance_of_top(before.rating, (rival.rating for rival in rivals), top)
    return updated(before, chance, won=seat.won)


def _count_outcomes(standing: Standing, rank: int, seats: tuple[RatedSeat, ...]) -> None:
    for level in dict.fromkeys(seat.level for seat in seats if seat.level):
        theirs = min(seat.rank for seat in seats if seat.level == level)
        outcomes = standing.against.setdefault(level, Outcomes())
        outcomes.wins += rank < theirs
        outcomes.ties += rank == theirs
        outcomes.losses += rank > theirs
