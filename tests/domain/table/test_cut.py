from itertools import permutations

import pytest

from drey.domain.ledger.entries import Closed, Opened, entries_of
from drey.domain.limits import CUT_STEP_MILLIS
from drey.domain.record.facts import Identity
from drey.domain.refusals import Cause
from drey.domain.table import commands, rematch
from drey.domain.table.commands import Join, Pledge, Reveal, Start, TimeOut
from drey.domain.table.cut import pledge_of
from drey.domain.table.evolve import fold
from drey.domain.table.views import CutView
from drey.domain.terms import HOST
from drey.domain.words.narrator import Narrator
from tests.domain.tables import cutting, pledge, refusal, reveal, types, waiting


def orders(local):
    return [event.data.order for event in local.events if event.type == "pile_shuffled"]


def test_the_deal_waits_for_each_pledge_and_then_for_each_reveal():
    local = cutting(2)
    view = local.view(0)
    assert (view.status, view.to_move, view.state, view.deadline) == ("playing", None, None, None)
    assert view.cut == CutView("pledge", [0, 1], CUT_STEP_MILLIS)
    assert types(pledge(local, 1)) == ["cut_pledged"]
    local.now = 1000
    pledge(local, 0)
    assert local.view(None).cut == CutView("reveal", [0, 1], 1000 + CUT_STEP_MILLIS)
    assert types(reveal(local, 0)) == ["cut_revealed"]
    assert not orders(local)
    assert types(reveal(local, 1))[:3] == ["cut_revealed", "pile_shuffled", "play_began"]
    assert local.view(0).cut is None
    assert local.table.to_move is not None
    assert fold(local.events).cut == local.table.cut


def test_a_table_where_nobody_cuts_is_dealt_at_its_start():
    assert types(waiting("Ann").submit(Start(HOST)))[:2] == ["table_started", "pile_shuffled"]


@pytest.mark.parametrize("start", ["now", "when_full"])
def test_a_table_that_starts_by_itself_is_cut(start):
    local = waiting("Ann", seats=2, cut=True, start=start)
    if start == "when_full":
        local.submit(Join("Bea"))
    assert local.view(0).cut.awaited == [0]


def test_a_chosen_first_seat_holds_through_the_cut():
    local = cutting(1, first_seat=2)
    pledge(local, 0)
    reveal(local, 0)
    assert local.view(0).first_seat == 2


def test_the_order_in_which_reveals_are_recorded_changes_no_shuffle():
    deals = set()
    for order in permutations(range(3)):
        local = cutting(3)
        for step in (pledge, reveal):
            for seat in order:
                step(local, seat)
        deals.add(repr(orders(local)))
    assert len(deals) == 1


@pytest.mark.parametrize("changed", [0, 1])
def test_each_seats_entropy_changes_the_deal(changed):
    def deal(entropy):
        local = cutting(2)
        for step in (pledge, reveal):
            for seat in (0, 1):
                step(local, seat, entropy if seat == changed else "same")
        return orders(local)

    assert deal("one") != deal("two")


def test_each_step_is_safe_to_repeat_even_after_the_deal():
    local = cutting(1)
    local.submit(Pledge(HOST, pledge_of("é").upper()))
    assert pledge(local, 0, "é") == []
    reveal(local, 0, "é")
    assert pledge(local, 0, "é") == reveal(local, 0, "é") == []


def test_a_step_out_of_order_is_refused():
    early = waiting("Ann", cut=True)
    assert refusal(early, Pledge(HOST, pledge_of("a"))) == Cause.CUT_OUT_OF_ORDER
    local = cutting(2)
    assert refusal(local, Reveal(HOST, "a")) == Cause.CUT_OUT_OF_ORDER
    pledge(local, 0, "a")
    assert refusal(local, Reveal(HOST, "a")) == Cause.CUT_OUT_OF_ORDER
    assert refusal(local, Pledge(HOST, pledge_of("b"))) == Cause.CUT_OUT_OF_ORDER
    assert refusal(local, Pledge(HOST, "abc")) == Cause.INVALID_TEXT
    before_all_pledges = local.table.head
    pledge(local, 1)
    assert refusal(local, Reveal(HOST, "b")) == Cause.PLEDGE_MISMATCH
    assert refusal(local, Reveal(HOST, "\ud800")) == Cause.INVALID_TEXT
    assert refusal(local, Reveal(HOST, "a", before_all_pledges)) == Cause.HISTORY_CHANGED


def test_only_a_seat_that_asked_can_cut():
    local = waiting("Ann", "Bea", cut=True)
    local.submit(Start(HOST))
    assert refusal(local, Pledge(local.holder(1), pledge_of("a"))) == Cause.CUT_OUT_OF_ORDER


def test_nothing_that_feeds_a_shuffle_is_taken_after_a_reveal():
    local = cutting(2)
    pledge(local, 0)
    pledge(local, 1)
    reveal(local, 0)
    for command in (Join("Cy", entropy="x"), Start(HOST, "x", 1), commands.Unseat(HOST, 1)):
        assert refusal(local, command) == Cause.WRONG_STATUS
    assert refusal(local, Pledge(local.holder(1), pledge_of("x"))) == Cause.CUT_OUT_OF_ORDER
    assert refusal(local, commands.Expire(0)) == Cause.NOT_DUE
    assert refusal(local, commands.MakeMove(HOST, 0, None)) == Cause.NOT_YOUR_TURN


def test_a_seat_that_does_not_pledge_is_named_and_the_rest_go_on():
    local = cutting(2)
    pledge(local, 1)
    local.now = CUT_STEP_MILLIS - 1
    assert refusal(local, TimeOut()) == Cause.NOT_DUE
    local.now += 1
    [event] = local.submit(TimeOut())
    assert (event.data.step, event.data.seats) == ("pledge", [0])
    assert refusal(local, Pledge(HOST, pledge_of("late"))) == Cause.CUT_OUT_OF_ORDER
    assert "play_began" in types(reveal(local, 1))


def test_silent_seats_hold_a_table_up_for_under_ten_seconds():
    local = cutting(2)
    pledge(local, 0, "a")
    while local.table.open_cut:
        local.now = local.table.deadline
        local.submit(TimeOut())
    assert local.now < 10_000
    assert local.table.to_move is not None
    assert local.table.entropy == ()
    assert refusal(local, Reveal(HOST, "a")) == Cause.CUT_OUT_OF_ORDER


def test_a_resignation_in_mid_cut_ends_the_game_after_its_deal():
    local = cutting(1, rated=True, player=Identity("ann", "person"))
    assert types(local.submit(commands.Leave(HOST))) == ["seat_resigned"]
    local.now = CUT_STEP_MILLIS
    local.submit(TimeOut())
    assert (local.table.ending.reason, local.table.ending.result.winners) == ("resigned", [1, 2])


def test_a_table_that_is_called_off_in_mid_cut_is_in_the_ledger():
    local = cutting(1)
    assert [*map(type, entries_of(local.table))] == [Opened]
    pledge(local, 0)
    local.submit(commands.Abandon(HOST))
    assert [*map(type, entries_of(local.table))] == [Opened, Closed]
    assert (local.view(0).cut, local.table.deadline) == (None, None)
    assert refusal(local, Reveal(HOST, "entropy of 0")) == Cause.WRONG_STATUS


def test_a_rematch_keeps_each_seats_choice():
    local = waiting("Ann", "Bea", cut=True)
    local.submit(Join("Cy", cut=True))
    local.submit(commands.Abandon(HOST))
    old, new = local.table, waiting(None).table
    people = [rematch.OldPlayer.at(old, local.holder(seat)) for seat in range(3)]
    hosts = [rematch.terms_after(old, person, "next").cut for person in people]
    guests = [rematch.way_back(person, new, is_host=False).cut for person in people]
    assert [*map(bool, hosts)] == [*map(bool, guests)] == [True, False, True]


def test_the_cut_has_words():
    local = cutting(2)
    pledge(local, 0)
    assert Narrator(local.table, 0).view().text.prompt == "Waiting for Player 1 to cut."
    assert "for you to pledge" in Narrator(local.table, 1).view().text.prompt
    local.now = CUT_STEP_MILLIS
    local.submit(TimeOut())
    reveal(local, 0)
    told = [Narrator(local.table, 0).sentence(e.data) for e in local.events if "cut" in e.type]
    assert told == [
        "You pledge a cut.",
        "The cut goes on without a pledge from Player 1.",
        "You cut the cards.",
    ]
