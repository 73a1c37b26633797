import msgspec
import pytest

from drey.domain.record.facts import MoveMade
from drey.domain.table import commands
from drey.domain.table.local import LocalTable
from tests.domain.games.squirrels.parks import NAMES, bury, dig, discard, fall, forage, place, step

PARK = """
    A A  A A
    A W  A A1
    H R0 A A
"""


def shown(scene, viewer, *played):
    """All that reaches the viewer while these moves are made."""
    seen = []
    for move in played:
        made = MoveMade(scene.park.to_move, 0, move, "human")
        facts = [fact.seen_by(viewer) for fact in [made, *scene.play(move)]]
        seen += [*facts, scene.state(viewer)]
    return msgspec.json.encode(seen)


@pytest.mark.parametrize("viewer", [0, 1, None])
def test_s4_nobody_sees_a_buried_card_not_even_by_standing_on_it(viewer):
    other = PARK.replace("R0", "W0").replace("A1", "R1")
    assert fall(PARK).state(viewer) == fall(other).state(viewer)


def test_a_seat_must_remember_what_it_buried():
    first, second = fall(PARK, hand="AA"), fall(PARK.replace("W", "R"), hand="AA")
    first.play(dig(1, 1), bury("Walnut"))
    second.play(dig(1, 1), bury("Rock"))
    assert first.state(0) == second.state(0)


@pytest.mark.parametrize(("viewer", "alike"), [(0, False), (1, True), (None, True)])
def test_s7_others_see_the_cell_but_not_the_cards_or_whether_it_changed(viewer, alike):
    kept = shown(fall(PARK), viewer, dig(1, 1), bury("Walnut"))
    swapped = shown(fall(PARK.replace("W", "H")), viewer, dig(1, 1), bury("Rock"))
    assert (kept == swapped) == alike


@pytest.mark.parametrize(("viewer", "alike"), [(0, False), (1, True), (None, True)])
def test_s9_others_see_neither_what_is_foraged_nor_what_is_discarded(viewer, alike):
    lucky, luckless = fall(PARK, woods={"south": "WH"}), fall(PARK, woods={"south": "RR"})
    first = shown(lucky, viewer, forage("south"), discard("Rock", "Acorn"))
    second = shown(luckless, viewer, forage("south"), discard("Rock", "Rock"))
    assert (first == second) == alike


def test_s7_a_seat_is_asked_to_bury_even_when_its_three_cards_are_alike():
    scene = fall(PARK, hand="AA")
    scene.play(dig(2, 2))
    assert (scene.state().phase, scene.legal()) == ("bury", [bury("Acorn")])


def test_the_order_of_a_hand_and_of_its_moves_tells_nothing_of_where_a_card_came_from():
    first, second = fall(PARK, hand="RH"), fall(PARK.replace("W", "R"), hand="WH")
    first.play(dig(1, 1))
    second.play(dig(1, 1))
    assert (first.state(0), first.legal()) == (second.state(0), second.legal())


def test_s15_the_fox_cards_that_were_removed_are_never_shown():
    deck = ["across", "clockwise", "across", "clockwise"]
    seen = []
    for removed in ("clockwise", "counterclockwise"):
        scene = fall(PARK, fox_cards=[*deck, removed])
        seen.append([(scene.end_round(), scene.state(0)) for _ in range(5)])
    assert seen[0] == seen[1]


def test_s23_table_talk_may_bluff_and_changes_nothing():
    local = LocalTable.started("squirrels", 2, seed=1, first_seat=0)
    for move in (place(1, 1), place(2, 2), step(1, 2), dig(1, 3)):
        local.play(move)
    before = local.view(0)
    local.submit(commands.Chat(local.holder(1), "Only rocks over here."))
    after = local.view(0)
    assert (after.state, after.ply, after.legal_moves) == (
        before.state,
        before.ply,
        before.legal_moves,
    )


def test_a_released_history_can_show_all_that_was_hidden():
    piles = {"north": "", "east": "RA", "south": "WH", "west": "AA"}
    scene = fall(PARK, woods=piles, fox_cards=["across"] * 4)
    scene.play(forage("south"), discard("Rock", "Acorn"), dig(1, 1))
    assert scene.game.secrets(scene.park, NAMES) == [
        "Buried:",
        "     A        B        C        D",
        "  1  Acorn    Acorn    Acorn    Acorn",
        "  2  Acorn    .        Acorn    Acorn",
        "  3  Hazelnut Rock     Acorn    Acorn",
        "North Woods, top first: nothing",
        "East Woods, top first: Rock (0), Acorn (1)",
        "South Woods, top first: nothing",
        "West Woods, top first: Acorn (1), Acorn (1)",
        "Fox deck, top first: across, across, across, across",
        "Ash holds Hazelnut (2), Walnut (3), Walnut (3); has discarded Rock (0), Acorn (1)",
        "Birch holds Rock (0), Acorn (1); has discarded nothing",
    ]
