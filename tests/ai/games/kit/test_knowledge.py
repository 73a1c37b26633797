"""The worlds that a kit game's bots imagine."""

from collections import Counter

import drey
from drey.domain.table.local import LocalTable
from drey.kit.arena import arena
from tests.ai.seats import bot_at, dice, seed
from tests.outside_games import catalog, faces, match_of, played

__all__ = ["catalog"]


def imagined_hands(match, owner, count, name="hand"):
    turn = match.turn()
    return [faces(turn.imagine(number).view(owner), name, owner) for number in range(count)]


def test_a_rival_may_hold_any_card_but_the_seats_own_and_each_as_often():
    match = match_of("kuhn")
    [own] = faces(match.view(0), "hand", 0)
    counts = Counter(card for (card,) in imagined_hands(match, 1, 200))
    assert set(counts) == {"J♠", "Q♠", "K♠"} - {own}
    assert min(counts.values()) > 75


def test_who_does_not_follow_suit_is_imagined_with_none_of_it():
    for number in range(100):
        match = played(match_of("oh_hell", number), 5)
        led, second = map(drey.suit, faces(match.view(), "trick"))
        if led != second:
            break
    suits = {drey.suit(card) for hand in imagined_hands(match, 1, 40) for card in hand}
    assert suits == set("♣♦♠♥") - {led}
    assert led in {drey.suit(card) for hand in imagined_hands(match, 0, 40) for card in hand}


def test_a_bot_plays_alike_whatever_its_rival_truly_holds():
    by_own_dice = {}
    for number in range(40):
        local = LocalTable.started("liars_dice", 2, {"dice": 1}, seed=number, first_seat=0)
        own, theirs = (local.view(seat).state.piles[seat].faces[0] for seat in (0, 1))
        worlds = bot_at(local).knowledge.worlds(1.0, dice())
        world = local.table.game.state(worlds.sample(dice()), 1).piles[1].faces[0]
        by_own_dice.setdefault(own, []).append(
            (theirs, world, bot_at(local).choose("easy", seed()))
        )
    for tables in by_own_dice.values():
        assert len({tuple(rest) for _, *rest in tables}) == 1
    assert sum(len({theirs for theirs, *_ in tables}) for tables in by_own_dice.values()) > 15


def test_what_is_read_into_a_move_is_dropped_once_it_proves_wrong(catalog):
    class Suspicious(catalog["kuhn"].rules):
        def rules_out(self, seat, move, card):
            return card != "K♠"

    game = drey.add_game(Suspicious)
    for number in range(8):
        match = played(match_of(game, number), 1)
        [own] = faces(match.view(1), "hand", 1)
        imagined = {card for (card,) in imagined_hands(match, 0, 12)}
        assert imagined == ({"J♠", "Q♠"} if own == "K♠" else {"K♠"})


def test_a_search_beats_random_at_liars_dice():
    medium, random = arena("liars_dice", ["medium", "random"], 10, options={"dice": 2})
    assert medium.wins >= 9 > random.wins
