"""Tables of Trüffeln Schnüffeln with the tiles and pigs where a test wants them."""

import pytest

from drey.domain.games.truffles.moves import LiftPile, PlacePig
from drey.domain.record.secret import Secret
from drey.domain.refusals import Cause, Refusal
from drey.domain.table.local import LocalTable


class Stacked(Secret):
    def __init__(self, *orders):
        super().__init__(bytes(32))
        self.orders = orders

    def shuffled(self, draw, entropy, items):
        order = list(self.orders[draw].replace(" ", ""))
        assert sorted(order) == sorted(items)
        return order


def forest(pigs, *, oaks="1234 1234 1234 1234", acorns="123456", baskets=(), first=0, **options):
    """A first turn. Slot n hides n + 1 acorns unless told otherwise, and the centre shows 6."""
    local = LocalTable.started(
        "truffles", len(pigs), options, seed=Stacked(oaks, acorns), first_seat=first
    )
    for oak in range(len(pigs)):
        local.play(PlacePig(oak))
    position = local.table.position
    for seat, space in enumerate(pigs):
        position.pigs[seat] = space
    for seat, basket in enumerate(baskets):
        for dots in basket:
            position.baskets[seat * 4 + int(dots) - 1] += 1
    return local


def run(local, acorns):
    """Lifts the pile that hides this many acorns."""
    return local.play(LiftPile(list(local.table.position.acorns).index(acorns)))


def state(local, viewer=None):
    return local.view(viewer).state


def spaces(local):
    return [pig.space for pig in state(local).pigs]


def objection(local, move):
    with pytest.raises(Refusal) as refused:
        local.play(move)
    assert refused.value.cause == Cause.ILLEGAL_MOVE
    return refused.value.detail
