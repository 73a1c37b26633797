"""Works out tournaments' standings from their tables' histories, and compares those served."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

from msgspec import Struct

from drey.domain.table.placings import placings
from drey.domain.table.state import Table
from drey.domain.tournaments.standings import Score, standings


class TournamentGame(Struct, frozen=True):
    """What a sound history says of a tournament's table. It has no ranks if it was abandoned."""

    tournament: str
    game: str
    handles: list[str | None]
    levels: list[str]
    ranks: list[int]

    @classmethod
    def at(cls, table: Table) -> "TournamentGame | None":
        if not table.terms.tournament:
            return None
        handles = [occupant.player.handle if occupant.player else None for occupant in table.seats]
        levels: list[str] = [occupant.level for occupant in table.seats]
        ranks = [placing.rank for placing in placings(table)]
        return cls(table.terms.tournament, table.terms.game, handles, levels, ranks)

    def was_between(self, entrants: Sequence[str]) -> bool:
        """A level that is entered more than once has a number from the second on."""
        return len(entrants) == len(self.handles) and all(
            entrant == handle if handle else re.fullmatch(f"{level}(-[0-9]+)?", entrant)
            for entrant, handle, level in zip(entrants, self.handles, self.levels, strict=True)
        )


class Fixture(Struct, frozen=True):
    id: str
    status: str
    entrants: list[str]


class ServedTournament(Struct, frozen=True):
    """A tournament as it is served, and its tables once they have been fetched."""

    id: str
    status: str
    game: str
    called_off: bool
    tables_played: int
    standings: list[Score]
    fixtures: list[Fixture] = []
    ended_by_operator: bool = False

    @property
    def ended(self) -> list[Fixture]:
        return [fixture for fixture in self.fixtures if fixture.status != "playing"]

    def objection(self, played: Mapping[str, TournamentGame]) -> str | None:
        """`played` has, by id, all the tables whose histories name this tournament."""
        handles, ended = [score.handle for score in self.standings], self.ended
        counted = Counter(fixture.id for fixture in ended)
        for fixture in ended:
            table = played.get(fixture.id)
            if table is None or counted[fixture.id] > 1:
                return f"it counts table {fixture.id:.64}, which the ledger does not bear out"
            if table.game != self.game or not table.was_between(fixture.entrants):
                return f"table {fixture.id} had another game or other entrants than it says"
            if not {*fixture.entrants} <= {*handles}:
                return f"its standings leave out an entrant of table {fixture.id}"
        if omitted := played.keys() - counted.keys():
            return f"it does not count its table {min(omitted)}"
        games = [(fixture.entrants, played[fixture.id].ranks) for fixture in ended]
        due = {score.handle: score for score in standings(handles, games)}
        for score in self.standings:
            if score != (right := due[score.handle]):
                return f"{score.handle:.64} is shown {_said(score)}, and should be {_said(right)}"
        return self._unevenness(handles) if self.status == "finished" else None

    def _unevenness(self, handles: Sequence[str]) -> str | None:
        if self.called_off:
            return None
        met = {pair for each in self.fixtures for pair in combinations(sorted(each.entrants), 2)}
        if strangers := next((p for p in combinations(sorted(handles), 2) if p not in met), None):
            return "it is finished, and {:.64} never met {:.64}".format(*strangers)
        tables = Counter(entrant for each in self.fixtures for entrant in each.entrants)
        return "its entrants had unequal numbers of tables" if len({*tables.values()}) > 1 else None


def _said(score: Score) -> str:
    low, high = score.interval
    return f"at rank {score.rank} with {score.points} in {score.games} games ({low} to {high})"
