"""Neither the page's checks nor `drey verify` accuse an honest table, however it began or ended."""

import pytest
from msgspec.structs import replace

from drey.domain.catalog import GAMES
from drey.domain.record.facts import Identity
from drey.domain.record.secret import Secret
from drey.domain.table import commands, practice, rematch
from drey.domain.table.local import LocalTable
from drey.domain.terms import HOST
from tests.audit.tables import DAWN, EVERY_GAME, KEY, give_up, play_until
from tests.domain.tables import pledge, reveal
from tests.outside_games import EXAMPLES, catalog  # noqa: F401
from tests.web.test_checker import by_drey, evidence_of, outcomes


def opened(terms):
    return LocalTable(terms, Secret.from_seed(terms.table), KEY, DAWN)


def in_mid_cut(local):
    """With seat 0's receipt."""
    local.submit(commands.Start(HOST))
    for seat in local.table.cut.seats:
        pledge(local, seat)
    table = local.table
    place = {"table": table.id, "seat": 0, "version": table.version, "head": table.head}
    return local, place | {"entropy": "entropy of 0"}


def two_guests(game):
    seats = GAMES[game].min_seats
    local = opened(commands.Create(table="t", game=game, seats=seats, name="Ann", cut=True))
    local.submit(commands.Join("Bo", cut=True))
    return local


def played_a_little(local):
    for seat in local.table.cut.awaited if local.table.cut else ():
        reveal(local, seat)
    until = local.table.ply + 8
    return play_until(local, lambda table: table.is_over or table.ply == until)


def ended(local):
    return local if local.table.is_over else give_up(local)


def histories(game):
    """Each with the deal that it should be found to have."""
    local, receipt = in_mid_cut(two_guests(game))
    called_off = local.copy()
    called_off.submit(commands.EndByOperator())
    yield "ended in mid-cut", "unproved", evidence_of(called_off, receipt)

    local.submit(commands.Claim(HOST, Identity("Ann", "person")))
    stopped = local.copy()
    for seat in (0, 1):
        reveal(stopped, seat)
    stopped.submit(commands.EndByOperator())
    yield "ended in play", "proved", evidence_of(stopped, receipt)
    yield "claimed", "proved", evidence_of(ended(played_a_little(local)), receipt)

    old = local.table
    ply = old.movers.index(0, 1) if 0 in old.movers[1:] else 0
    terms = replace(practice.terms_from(old, 0, ply, "Ann"), table="again")
    again = opened(replace(terms, past=practice.steps_before(local.events, ply)))
    yield "practice", "unproved", evidence_of(ended(played_a_little(again)))

    new = opened(rematch.terms_after(old, rematch.OldPlayer.at(old, HOST), "next"))
    guest = rematch.OldPlayer.at(old, local.holder(1))
    new.submit(rematch.way_back(guest, new.table, is_host=False))
    new, receipt = in_mid_cut(new)
    yield "rematch", "proved", evidence_of(ended(played_a_little(new)), receipt)


@pytest.mark.parametrize("games", [EVERY_GAME, [*EXAMPLES]], ids=["built in", "from outside"])
def test_claims_practice_rematches_and_the_operators_endings_pass(games):
    found = {f"{game}, {name}": rest for game in games for name, *rest in histories(game)}
    due = {name: deal for name, (deal, _) in found.items()}
    cases = {name: evidence for name, (_, evidence) in found.items()}
    assert outcomes(cases) == due
    assert {name: by_drey(evidence) for name, evidence in cases.items()} == due
