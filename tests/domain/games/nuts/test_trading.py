from collections import Counter
from copy import copy

from msgspec import UNSET

from drey.domain.games.nuts.facts import CardsTraded
from drey.domain.games.nuts.moves import Allow, HideNut, PlayNutCard, SeenTrade, Shield, Trade
from drey.domain.record.facts import MoveMade
from drey.domain.record.secret import Secret
from tests.domain.games.nuts.scenes import Scene, dealt, pile


def test_a_trade_swaps_a_chosen_card_for_one_of_the_targets_and_is_discarded():
    scene = Scene("trade dog fire", "golden").play(Trade(1, "rabid_dog"), Allow())
    assert (scene.hand(0), scene.hand(1)) == (pile("golden fire"), pile("dog"))
    assert scene.discards == pile("trade")


def test_n24_the_card_taken_is_any_of_the_targets_but_never_the_one_given():
    theirs = "nutsack hole bush baby hairy tough"
    table = dealt("trade dog dog dog second second", theirs)
    table.play(Trade(1, "rabid_dog"))
    taken = Counter()
    for seed in range(300):
        local = copy(table)
        local.secret, local.events = Secret.from_seed(seed), []
        taken[local.play(Allow())[-1].data.taken] += 1
    assert set(taken) == set(pile(theirs))
    assert all(25 < count < 75 for count in taken.values())


def test_n24_only_the_two_seats_see_the_cards_that_were_traded():
    (trade,) = Scene("trade dog", "golden", "hole").play(Trade(1, "rabid_dog"), Allow()).facts
    assert trade.seen_by(0) == trade.seen_by(1) == CardsTraded(0, 1, "rabid_dog", "golden_nut")
    assert trade.seen_by(2) == trade.seen_by(None) == CardsTraded(0, 1, UNSET, UNSET)


def test_n24_the_target_answers_without_seeing_the_offer():
    offer = Trade(1, "rabid_dog")
    scene = Scene("trade dog", "shield", "hole").play(offer)
    made = MoveMade(0, 0, offer, "human")
    assert (scene.state(0).attack.give, made.seen_by(0).move.give) == ("rabid_dog", "rabid_dog")
    for viewer in (1, 2, None):
        assert (scene.state(viewer).attack.give, made.seen_by(viewer).move) == (None, SeenTrade(1))
    assert scene.play(Shield()).hand(0) == pile("dog")


def test_n24_the_new_card_may_be_played_at_once():
    scene = Scene("trade dog ... | hole:1", "baby").play(Trade(1, "rabid_dog"), Allow())
    assert scene.play(PlayNutCard("baby_nut"), HideNut(0)).row(0) == "hole:2"


def test_the_card_to_give_is_another_card_of_the_hand():
    scene = Scene("trade dog", "baby")
    assert "you hold no Fire to give" in scene.refusal(Trade(1, "fire"))
    assert "cannot be the card you give" in scene.refusal(Trade(1, "trade_cards"))
    assert Scene("trade trade", "baby").legal(Trade) == [Trade(1, "trade_cards")]


def test_n25_nobody_trades_with_an_empty_hand():
    assert "has no card to trade" in Scene("trade dog", "").refusal(Trade(1, "rabid_dog"))
