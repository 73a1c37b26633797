"""Between a tournament and its tables: the terms of each, and what its ending says."""

from msgspec import UNSET

from drey.domain.table import commands
from drey.domain.table.opening import options_from
from drey.domain.table.placings import placings
from drey.domain.table.state import Table
from drey.domain.tournaments.facts import TablePlayed
from drey.domain.tournaments.state import Tournament


def table_terms(tournament: Tournament, number: int) -> commands.Create:
    terms, seated = tournament.terms, tournament.seated(number)
    company = [
        commands.Join(
            each.handle,
            seat,
            player=each.player,
            public_key=each.public_key or UNSET,
            cut=each.cuts or UNSET,
        )
        for seat, each in enumerate(seated)
        if each.player
    ]
    # The levels' ratings are fixed, so a table of theirs alone has nothing to rate.
    is_rated = terms.rated and bool(company)
    return commands.Create(
        table=tournament.table_id(number),
        game=terms.game,
        seats=terms.seats,
        options=options_from(terms.game, terms.options),
        turn_seconds=terms.turn_seconds,
        listed=True,
        rated=is_rated,
        start="now",
        first_seat=UNSET if is_rated else 0,
        bot_levels=[each.level for each in seated],
        company=company,
        tournament=terms.id,
    )


def played(number: int, table: Table) -> TablePlayed:
    seats = list(enumerate(table.seats))
    return TablePlayed(
        number,
        table.head,
        ranks=tuple(placing.rank for placing in placings(table)),
        absent=tuple(seat for seat, occupant in seats if occupant.is_absent),
        present=tuple(seat for seat, occupant in seats if occupant.has_played),
    )
