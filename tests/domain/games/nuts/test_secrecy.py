import pytest
from msgspec.structs import replace

from drey.domain.games.nuts.moves import (
    Allow,
    AttackSpot,
    Discard,
    HideNut,
    LaySpot,
    PlayNutCard,
    Shield,
    Trade,
    codes_at,
)
from drey.domain.refusals import Refusal
from drey.domain.table import commands
from tests.domain.games.nuts.scenes import Scene, dealt, played

ATTACKER = "nutcracker chipmunk trade second second second"


def attacked(kept, attack):
    """Seat 0 has hidden two nuts and kept this card, and seat 1 plays against it."""
    local = dealt(f"hairy hole dog dog dog {kept}", ATTACKER, "bush bush bush bush bush fire")
    played(local, PlayNutCard("hairy_nut"), LaySpot("hole"), HideNut(0), Discard("rabid_dog"))
    return played(local, attack)


def all_that_reaches(viewer, local):
    events = [replace(event, hash="") for event in local.seen_by(viewer)]
    return events, replace(local.view(viewer), head="")


@pytest.mark.parametrize("viewer", [1, 2, None])
@pytest.mark.parametrize(
    "attack",
    [AttackSpot("nutcracker", 0, 0), AttackSpot("sneaky_chipmunk", 0, 0), Trade(0, "nutcracker")],
)
def test_n21_nobody_else_can_tell_whether_the_target_holds_a_shield(attack, viewer):
    armed, unarmed = attacked("shield", attack), attacked("raccoon", attack)
    assert (armed.legal_moves(), unarmed.legal_moves()) == ([Shield(), Allow()], [Allow()])
    assert all_that_reaches(viewer, armed) == all_that_reaches(viewer, unarmed)
    armed.play(Allow())
    unarmed.play(Allow())
    if viewer != 1 or not isinstance(attack, Trade):
        assert all_that_reaches(viewer, armed) == all_that_reaches(viewer, unarmed)


def test_n21_an_attacker_who_probes_the_window_is_refused_alike_shield_or_not():
    def probed(local):
        with pytest.raises(Refusal) as refused:
            local.submit(commands.MakeMove(local.holder(1), local.table.ply, Shield()))
        return refused.value.args

    attack = AttackSpot("nutcracker", 0, 0)
    assert probed(attacked("shield", attack)) == probed(attacked("raccoon", attack))


def test_no_refusal_depends_on_a_rivals_cards_or_on_the_draw_pile():
    def refusals(theirs, draw):
        scene = Scene("trade raccoon chipmunk baby hole | hole:4", f"{theirs} | hole:4+", draw=draw)
        legal = scene.legal()
        return legal, [scene.game.objection(scene.yard, m) for m in codes_at(2) if m not in legal]

    assert refusals("shield golden", "fire dog") == refusals("bush flood", "baby baby")


def test_the_order_in_which_cards_came_shows_in_no_hand_event_or_list_of_moves():
    hand = "fire hole trade baby dog hole"
    one, other = dealt(hand, ATTACKER), dealt(" ".join(reversed(hand.split())), ATTACKER)
    assert one.events[-3].data.order != other.events[-3].data.order
    for viewer in (0, 1, None):
        assert all_that_reaches(viewer, one) == all_that_reaches(viewer, other)
