"""Given, when, then, for any table."""

import pytest

from drey.domain.record.secret import Secret
from drey.domain.refusals import Refusal
from drey.domain.table.commands import Create, Join, MakeBotMove, Pledge, Reveal, Start
from drey.domain.table.cut import pledge_of
from drey.domain.table.local import LocalTable
from drey.domain.terms import HOST


def waiting(*names, seats=3, game="truffles", seed=0, **terms):
    """The first name is the host's, and None is a host who only watches."""
    command = Create(table="t", game=game, seats=seats, name=names[0], **terms)
    local = LocalTable(command, Secret.from_seed(seed))
    for name in names[1:]:
        local.submit(Join(name))
    return local


def playing(*names, **terms):
    local = waiting(*names, **terms)
    local.submit(Start(HOST, first_seat=0))
    return local


def types(events):
    return [event.type for event in events]


def refusal(local, command):
    """The cause, having checked that nothing changed."""
    before = local.view(None), list(local.events)
    with pytest.raises(Refusal) as refused:
        local.submit(command)
    assert (local.view(None), local.events) == before
    return refused.value.cause


def move_on(local):
    """Makes the first legal move, as whoever has the seat."""
    move = local.legal_moves()[0]
    if local.table.bot_to_move is None:
        return local.play(move)
    return local.submit(MakeBotMove(local.table.ply, move, bot_version=1))


def until_turn_of(local, seat):
    while local.table.to_move != seat:
        move_on(local)


def to_the_end(local):
    while not local.table.is_over:
        moves = local.legal_moves()
        local.play(moves[0] if len(moves) < 5 else moves[local.table.ply * 7 % len(moves)])
    return local


def cutting(cutters, first_seat=None, **terms):
    """A table that has started, and waits for the pledges of its first seats."""
    local = waiting("Player 0", cut=True, **terms)
    for seat in range(1, cutters):
        local.submit(Join(f"Player {seat}", cut=True))
    local.submit(Start(HOST, first_seat=first_seat))
    return local


def pledge(local, seat, entropy=None):
    return local.submit(Pledge(local.holder(seat), pledge_of(entropy or f"entropy of {seat}")))


def reveal(local, seat, entropy=None):
    return local.submit(Reveal(local.holder(seat), entropy or f"entropy of {seat}"))
