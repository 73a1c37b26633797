"""Finds players whose rated wins look arranged. It proves nothing, so it is only a warning."""

from collections.abc import Iterator
from typing import NamedTuple

from drey.audit.server.findings import Farming
from drey.audit.server.ratings import standing_of
from drey.audit.server.state import State
from drey.domain.table.placings import placings
from drey.domain.table.state import Table
from drey.domain.voice import counted, listed

FEW_MOVES = 3
LEAST_GIVEN_UP = 5
LEAST_SHARE_GIVEN_UP = 0.25
"""Of a player's games, since whoever plays a lot meets a few who walk away."""
LEAST_FED = 10
FEEDERS_SHARE = 0.9
"""A player who lost this much of all their games to one rival is feeding that rival."""
_MOST_PLAYERS = 50
_MOST_RIVALS = 5

_SUSPECT_DEFEATS = f"""
CREATE TEMP TABLE suspect AS
WITH feeders AS (
    SELECT game, winner, loser FROM defeats GROUP BY game, winner, loser
    HAVING count(*) >= {FEEDERS_SHARE} * (
        SELECT json_extract(CAST(json AS TEXT), '$.games') FROM standings
        WHERE standings.game = defeats.game AND handle = loser
    )
)
SELECT * FROM (SELECT *, (game, winner, loser) IN feeders AS fed FROM defeats) WHERE gave_up OR fed;
CREATE INDEX temp.by_winner ON suspect (game, winner)
"""
_SUSPECT_WINNERS = f"""
SELECT game, winner,
    count(DISTINCT CASE WHEN gave_up THEN id END) AS given_up,
    count(DISTINCT CASE WHEN fed THEN id END) AS fed_games
FROM suspect GROUP BY game, winner
HAVING given_up >= {LEAST_GIVEN_UP} OR fed_games >= {LEAST_FED}
ORDER BY count(*) DESC, game, winner
"""
_RIVALS = f"""
SELECT loser, count(*) FROM suspect WHERE game = ? AND winner = ?
GROUP BY loser ORDER BY count(*) DESC, loser LIMIT {_MOST_RIVALS}
"""


class Defeat(NamedTuple):
    """One player won a rated game that another did not."""

    game: str
    winner: str
    loser: str
    table: str
    gave_up: bool


def defeats_at(table: Table) -> list[Defeat]:
    players = [(each.player.handle, each) for each in placings(table) if each.player]
    return [
        Defeat(
            table.terms.game,
            winner,
            loser,
            table.id,
            gave_up=lost.resigned and table.movers.count(lost.seat) <= FEW_MOVES,
        )
        for winner, won in players
        for loser, lost in players
        if table.is_rated and won.won and not lost.won
    ]


def find_farming(state: State) -> Iterator[Farming]:
    """Over all runs, and the worst first."""
    database, found = state.database, 0
    database.executescript(f"DROP TABLE IF EXISTS suspect; {_SUSPECT_DEFEATS}")
    for game, handle, given_up, fed in database.execute(_SUSPECT_WINNERS).fetchall():
        standing = standing_of(state, game, handle)
        if standing and (fed >= LEAST_FED or given_up >= LEAST_SHARE_GIVEN_UP * standing.games):
            yield Farming(
                handle=handle,
                game=game,
                rating=standing.rating,
                provisional=standing.is_provisional,
                games=standing.games,
                given_up=given_up,
                fed=fed,
                rivals=dict(database.execute(_RIVALS, [game, handle])),
            )
            if (found := found + 1) == _MOST_PLAYERS:
                return


def farming_warning(found: Farming) -> str:
    rating = f"{found.rating:.0f}, {'provisional' if found.provisional else 'settled'}"
    rivals = listed(f"{handle} ({games:,})" for handle, games in found.rivals.items())
    return (
        f"this looks like farming: of {counted(found.games, 'rated game')} at {found.game},"
        f" {found.handle} ({rating}) won {found.given_up:,} from players who gave up within"
        f" {FEW_MOVES} moves, and {found.fed:,} from players who hardly do anything but lose to"
        f" {found.handle}; most from {rivals}"
    )
