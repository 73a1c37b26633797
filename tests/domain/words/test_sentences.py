import pytest

from drey.domain.record import facts
from drey.domain.table.local import LocalTable
from drey.domain.words.narrator import Narrator

PROGRAM = facts.Identity("acorn", "program")
RESIGNED = facts.TableEnded("finished", "resigned", facts.Result([0], [3, 1]), "", "")

SENTENCES = [
    (facts.SeatTaken(1, "acorn", False, None, PROGRAM), "acorn, a program, sits down."),
    (facts.SeatVacated(1), "The 2nd seat is free again."),
    (facts.SeatVacated(1, by_host=True), "The host frees the 2nd seat."),
    (facts.InvitationDeclined(1, "acorn"), "acorn declines the invitation."),
    (facts.RematchDeclined(1), "The guest who had the 2nd seat declines the rematch."),
    (facts.SeatClaimed(1, PROGRAM), "The guest in the 2nd seat is now the player acorn."),
    (facts.ChatSent(None, None, "a\u2028b"), "The host says: a\\u2028b"),
    (facts.ChatSent(1, " ", "hello"), "Nameless (2nd seat) says: hello"),
    (facts.HintAsked(1, 0), "Seat 1 asks for a hint."),
    (facts.TurnTimedOut(0), "You run out of time."),
    (facts.ClockCalled(0, 1, 60), "Seat 1 gives you 60 seconds to move."),
    (facts.SeatHandedOver(1, "left"), "Seat 1 steps away. A bot takes over."),
    (facts.SeatTakenBack(1), "Seat 1 is back."),
    (facts.SeatResigned(1, "timeout"), "Seat 1 loses on time."),
    (facts.AbandonAsked(0), "You ask to abandon the game."),
    (facts.CutPledged(0, ""), "You pledge a cut."),
    (facts.CutRevealed(0, "x"), "You cut the cards."),
    (facts.CutTimedOut("reveal", [0]), "The cut goes on without a reveal from you."),
    (facts.AbandonWithdrawn(1), "Seat 1 wants to play on after all."),
    (RESIGNED, "You win by resignation. Scores: 3 for you, 1 for Seat 1."),
]


@pytest.mark.parametrize(("fact", "sentence"), SENTENCES, ids=lambda each: type(each).__name__)
def test_what_happens_at_a_table_is_told_to_the_first_seat(fact, sentence):
    assert Narrator(LocalTable.started("nuts", 2, seed=1).table, 0).sentence(fact) == sentence


def test_every_fact_that_plain_play_does_not_bring_about_has_a_case_here():
    played = {type(event.data) for event in LocalTable.started("nuts", 2, seed=1).events}
    cases = {type(fact) for fact, _ in SENTENCES}
    assert set(facts.TABLE_FACTS) - played - cases == {facts.MoveMade}
