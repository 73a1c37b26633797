import pytest

from drey.domain.games.squirrels.facts import FoxMoved, ParkCell, ParkRoundBegan, SquirrelPushed
from tests.domain.games.squirrels.parks import END_TURN, dig, fall, forage, picture, step

MIDDLE = """
    A A  A  A
    A A0 A1 A
    A A  A  A
"""


def test_a_fox_card_is_revealed_once_the_last_seat_has_played():
    scene = fall(MIDDLE, fox_cards=["across"], first_seat=1)
    assert scene.play(END_TURN) == []
    assert scene.play(END_TURN) == [
        FoxMoved("across", "north", "south"),
        ParkRoundBegan("fall", 2, 5),
    ]
    assert (scene.state().fox.revealed, scene.state().fox.cards_left) == (["across"], 3)


@pytest.mark.parametrize(
    ("start", "ends"),
    [
        ("north", ["east", "west", "south"]),
        ("east", ["south", "north", "west"]),
        ("south", ["west", "east", "north"]),
        ("west", ["north", "south", "east"]),
    ],
)
def test_s15_the_card_sends_the_fox_clockwise_counterclockwise_or_across(start, ends):
    for card, end in zip(["clockwise", "counterclockwise", "across"], ends, strict=True):
        scene = fall(MIDDLE, fox=start, fox_cards=[card])
        scene.end_round()
        assert scene.state().fox.side == end


def test_s13_the_fox_pushes_squirrels_straight_off_its_edge_from_corners_too():
    scene = fall(
        """
        A A A  A0
        A A A  A1
        A A A2 A
        A A A  A
        """,
        fox="south",
        fox_cards=["counterclockwise"],
    )
    facts = scene.end_round()
    assert scene.drawn() == picture("""
        A A A0 A
        A A A1 A
        A A A2 A
        A A A  A
    """)
    assert facts[1:3] == [
        SquirrelPushed(0, ParkCell(0, 3), ParkCell(0, 2)),
        SquirrelPushed(1, ParkCell(1, 3), ParkCell(1, 2)),
    ]


@pytest.mark.parametrize(("card", "cell"), [("counterclockwise", (1, 0)), ("across", (0, 1))])
def test_s13_a_corner_is_left_by_the_way_that_leads_off_the_foxs_edge(card, cell):
    scene = fall(
        """
        A0 A  A A
        A  A1 A A
        A  A  A A
        """,
        fox="east",
        fox_cards=[card],
    )
    scene.end_round()
    assert scene.state().squirrels[0].cell == ParkCell(*cell)


def test_s13_a_push_cannot_be_blocked_and_costs_no_move():
    scene = fall(
        """
        A A  A A
        A A1 A A
        A A0 A A
        """,
        fox_cards=["across"],
    )
    scene.end_round()
    assert (scene.drawn()[1], scene.state().moves_left) == (["A", "A01", "A", "A"], 2)


@pytest.mark.parametrize("row", [0, 1, 2])
def test_s12_nobody_enters_or_digs_on_the_foxs_edge_corners_included(row):
    rows = ["A A1 A A", "A A A A", "A A A A"]
    rows[row] = rows[row][:-2] + "0 A"
    scene = fall("\n".join(rows), fox="east")
    assert scene.refusal(step(row, 3)) == "a squirrel may not enter the fox's edge"
    assert scene.refusal(dig(row, 3)) == "you may not dig on the fox's edge"


def test_nobody_forages_in_the_foxs_woods():
    scene = fall(MIDDLE)
    assert scene.refusal(forage("north")) == "you may not forage in the Woods where the fox is"


def test_an_edge_is_open_again_once_the_fox_has_left_it():
    scene = fall(MIDDLE, fox_cards=["across"])
    scene.end_round()
    scene.play(step(0, 1))
    assert {dig(0, 0), forage("north")} <= set(scene.legal())


@pytest.mark.parametrize(("shorter_fall", "rounds"), [(False, 5), (True, 4)])
def test_s14_the_fox_moves_after_every_round_of_fall_but_the_last(shorter_fall, rounds):
    scene = fall(MIDDLE, shorter_fall=shorter_fall)
    assert scene.state().rounds == rounds
    moved = [isinstance(scene.end_round()[0], FoxMoved) for _ in range(rounds)]
    assert moved == [True] * (rounds - 1) + [False]
    assert (scene.state().season, scene.state().fox.cards_left) == ("winter", 0)
