"""Tables at which registered players host, sit and are invited."""

import pytest

from drey.domain.record.facts import Identity, Invitation
from drey.domain.refusals import Cause, Refusal
from drey.domain.table.commands import (
    AskHint,
    Decline,
    Join,
    Leave,
    Start,
    TimeOut,
    Unseat,
)
from drey.domain.table.opening import options_from
from drey.domain.terms import HOST
from tests.domain.tables import refusal, types, waiting

NORTH, EAST = Identity("north", "person"), Identity("east", "person")
ROBOT = Identity("robot", "program")


def hosted(**terms):
    return waiting("north", player=NORTH, **terms)


def sit(player, **wishes):
    return Join(player.handle, player=player, **wishes)


def test_a_program_is_shown_as_one_in_views_and_in_the_history():
    local = hosted()
    local.submit(sit(ROBOT))
    assert [seat.player for seat in local.view(None).seats[:2]] == [NORTH, ROBOT]
    assert b'"player":{"handle":"robot","kind":"program"}' in local.history()


def test_a_player_has_one_seat_and_acts_only_for_it():
    local = hosted()
    local.submit(sit(EAST, seat=2))
    assert refusal(local, sit(EAST)) == Cause.ALREADY_SEATED
    assert local.table.viewer(local.table.holder_of("east")) == 2
    local.submit(Leave(local.holder(2)))
    local.submit(Join("east", seat=2))
    assert local.table.holder_of("east") is None
    assert (local.table.players, local.table.ever_players) == (["north"], ("north", "east"))


def test_a_player_who_hosts_does_so_from_any_seat():
    local = hosted()
    local.submit(Leave(HOST))
    local.submit(sit(NORTH, seat=2))
    holder = local.table.holder_of("north")
    assert local.table.viewer(holder) == 2
    assert types(local.submit(Start(holder)))[0] == "table_started"


def test_an_invitation_holds_a_seat_for_that_player_alone():
    local = hosted(seats=2, invitations=[Invitation(1, "east")])
    assert refusal(local, Join("east")) == refusal(local, sit(ROBOT)) == Cause.TABLE_FULL
    assert refusal(local, sit(ROBOT, seat=1)) == Cause.SEAT_TAKEN
    assert (local.view(None).seats[1].invited, local.table.invited) == ("east", ["east"])
    local.submit(sit(EAST))
    assert (local.table.holder_of("east"), local.table.invited) == (local.holder(1), [])
    assert refusal(local, Decline("east")) == Cause.ALREADY_SEATED


@pytest.mark.parametrize("release", [Decline("east"), Unseat(HOST, 1)])
def test_a_held_seat_is_free_once_it_is_declined_or_the_host_frees_it(release):
    local = hosted(seats=2, invitations=[Invitation(1, "east")])
    assert refusal(local, Decline("robot")) == Cause.NOT_INVITED
    assert len(local.submit(release)) == 1
    assert local.submit(release) == []
    assert types(local.submit(Join("Guest"))) == ["seat_taken"]


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ({"invitations": [Invitation(3, "east")]}, "too few"),
        ({"invitations": [Invitation(1, "east"), Invitation(2, "east")]}, "twice"),
        ({"invitations": [Invitation(1, "north")]}, "the host"),
        ({"invitations": [Invitation(1, "east")], "start": "now"}, "cannot wait"),
        ({"bot_levels": ["easy"] * 4}, "names 4 seats"),
    ],
)
def test_company_that_makes_no_sense_is_refused(terms, words):
    with pytest.raises(Refusal, match=words):
        hosted(**terms)


def test_a_table_can_start_at_once_with_bots_of_chosen_levels():
    view = hosted(start="now", bot_levels=[None, "easy", "hard"]).view(0)
    assert (view.status, [seat.level for seat in view.seats[1:]]) == ("playing", ["easy", "hard"])


def test_a_table_can_start_when_its_last_seat_is_taken():
    local = hosted(start="when_full")
    assert types(local.submit(sit(EAST))) == ["seat_taken"]
    assert types(local.submit(Join("Guest")))[:2] == ["seat_taken", "table_started"]


def test_bots_fill_a_table_when_the_least_patient_of_those_seated_has_waited_enough():
    local = waiting(None, sought=True, start="when_full", seats=4)
    local.submit(sit(NORTH, bots_after=60))
    local.submit(sit(EAST, bots_after=5))
    assert local.view(None).starts_at == 5_000
    local.submit(Leave(local.holder(1)))
    local.now = 59_999
    assert refusal(local, TimeOut()) == Cause.NOT_DUE
    local.now = 60_000
    assert local.submit(TimeOut())[0].data.bots == [1, 2, 3]


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ({"options": options_from("truffles", {"expert": True})}, "standard `options`"),
        ({"seeded": True}, "no `seed`"),
        ({"hints": True}, "no `hints`"),
        ({"start": "when_full"}, "needs `turn_seconds`"),
        ({"invitations": [Invitation(1, "east")]}, "needs `turn_seconds`"),
    ],
)
def test_a_rated_table_is_refused_on_other_than_standard_terms(terms, words):
    with pytest.raises(Refusal, match=words):
        hosted(rated=True, **terms)


def test_a_rated_table_seats_only_players_and_two_of_them_only_with_a_clock():
    assert refusal(hosted(rated=True), sit(EAST)) == Cause.NOT_FOR_RATED
    local = hosted(rated=True, turn_seconds=60)
    assert refusal(local, Join("Guest")) == Cause.NOT_FOR_RATED
    assert types(local.submit(sit(EAST))) == ["seat_taken"]


def test_a_rated_table_draws_its_first_seat_needs_a_player_and_gives_no_hints():
    assert refusal(waiting(None, rated=True), Start(HOST)) == Cause.NOT_FOR_RATED
    local = hosted(rated=True)
    assert refusal(local, Start(HOST, first_seat=0)) == Cause.NOT_FOR_RATED
    local.submit(Start(HOST))
    assert refusal(local, AskHint(HOST)) == Cause.HINTS_NOT_ALLOWED
