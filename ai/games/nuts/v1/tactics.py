# drey: compiled
"""Which moves of Hide Your Nuts are worth a search, and what an imagined game was worth."""

from typing import Final, cast

from librt.vecs import append, vec
from mypy_extensions import i64

from drey.ai.games.nuts.v1.greedy import greedy_move, move_noticing
from drey.ai.games.nuts.v1.hands import (
    is_sure_to_win,
    least_useful,
    nuts_in_hand,
    strands_golden_nut,
    usefulness,
    winning_theft,
)
from drey.ai.games.nuts.v1.worlds import ImaginedYard
from drey.ai.search.tactics import Tactics
from drey.ai.search.tree import mixed
from drey.domain.games.bits import NOTHING, holds, including
from drey.domain.games.dice import Dice
from drey.domain.games.nuts import cards, codes, rules
from drey.domain.games.nuts.cards import EMPTY_HAND, has, with_card, without_card
from drey.domain.games.nuts.codes import action_of, card_used, coded, detail_of, target_of
from drey.domain.games.nuts.rules import Yard
from drey.domain.games.position import OVER, Position

_STANDING_SHARE: Final = 0.2
"""How much of a reward is the lead in nuts, which keeps a won or lost seat playing properly."""
_NUTS_PER_CARD: Final = 61 / 108
_DISCARD_LEEWAY: Final = 45
_SHORT_RACE: Final = 50
"""The most nuts that all seats' goals add up to in a game that is quick to play out.

Beyond it the seats run short of hiding spots, and a game can last hundreds of turns.
"""
_LONG_RACE_HORIZON: Final = 12


class YardTactics(Tactics):
    def greedy(self, position: Position, dice: Dice) -> i64:
        return greedy_move(cast(Yard, position))

    def rollout_move(self, position: Position, dice: Dice) -> i64:
        return greedy_move(cast(Yard, position))

    def candidates(self, position: Position) -> vec[i64]:
        yard = cast(Yard, position)
        noticed = _noticed(yard)
        habit = move_noticing(yard, noticed)
        moves = vec[i64]([self.stand_in(yard, habit)])
        if yard.phase == rules.ANSWERING or is_sure_to_win(yard) or habit == winning_theft(yard):
            return moves
        for move in yard.legal_moves():
            is_new = move != moves[0] and self.stand_in(yard, move) == move
            if is_new and _comes_to_mind(move, noticed) and _is_sound(yard, move, habit):
                moves = append(moves, move)
        return moves

    def stand_in(self, position: Position, move: i64) -> i64:
        """Nut cards of one worth are alike, and so are a seat's spots with the same contents."""
        yard = cast(Yard, position)
        action, card, detail = action_of(move), card_used(move), detail_of(move)
        if action == codes.PLAY_NUT_CARD or action == codes.DISCARD:
            return codes.playing(action, _twin_of(card, yard.hands[yard.active]))
        if action == codes.OFFER_TRADE:
            return codes.trading(target_of(move), _twin_of(detail, yard.hands[yard.active]))
        if action == codes.HIDE_NUT or action == codes.DEFEND or action == codes.ATTACK:
            owner = target_of(move) if action == codes.ATTACK else yard.active
            for place in range(detail):
                if yard.spot(owner, place) == yard.spot(owner, detail):
                    return coded(action, card, target_of(move), place)
        return move

    def prior(self, position: Position, move: i64) -> float:
        return 1.0 if move == self.stand_in(position, greedy_move(cast(Yard, position))) else 0.0

    def outlook(self, position: Position) -> i64:
        yard = cast(Yard, position)
        key = mixed(mixed(yard.turn, len(yard.discards)), yard.hands[yard.to_move])
        for seat in range(yard.seats):
            key = mixed(key, yard.score(seat))
        return key

    def reward(self, position: Position, seat: i64) -> float:
        yard = cast(Yard, position)
        total = 0.0
        for other in range(yard.seats):
            total += _pace(yard, other)
        standing = _pace(yard, seat) / total
        if yard.to_move != OVER:
            return standing
        return _STANDING_SHARE * standing + (1.0 - _STANDING_SHARE if yard.has_won(seat) else 0.0)

    def farthest(self, position: Position) -> i64:
        yard = cast(Yard, position)
        return 0 if yard.seats * yard.goal <= _SHORT_RACE else _LONG_RACE_HORIZON

    def is_reflex(self, position: Position) -> bool:
        return cast(Yard, position).phase == rules.ANSWERING

    def is_forced(self, position: Position) -> bool:
        yard = cast(Yard, position)
        if yard.phase == rules.PLACING:
            return yard.plays_left() == 0 and len(yard.legal_moves()) == 1
        return yard.phase == rules.PLAYING and yard.held[yard.active] == 1


def _pace(yard: Yard, seat: i64) -> float:
    """A seat's chance to win is about its share of all seats' paces."""
    to_draw = float(rules.FULL_HAND - yard.held[seat])
    coming = float(nuts_in_hand(yard.hands[seat])) + _NUTS_PER_CARD * to_draw
    progress = float(yard.score(seat)) + 0.5 * coming + 0.1 * float(min(yard.room(seat), 8))
    distance = max(float(yard.goal) - progress + 6.0, 2.0)
    return 1.0 / (distance * distance * distance)


def _noticed(yard: Yard) -> i64:
    """The hand of the seat to move, without the cards that it overlooks."""
    hand = yard.hands[yard.to_move]
    if isinstance(yard, ImaginedYard) and yard.overlooked != NOTHING and yard.to_move == yard.seat:
        for card in cards.cards_in(hand):
            if holds(yard.overlooked, card):
                hand = without_card(hand, card)
    return hand


def _comes_to_mind(move: i64, noticed: i64) -> bool:
    card = card_used(move)
    return card == cards.NO_CARD or action_of(move) == codes.DISCARD or has(noticed, card)


def _twin_of(card: i64, hand: i64) -> i64:
    is_twin = card == cards.SHRIVELED_NUT or card == cards.MUSTACHIO_NUT
    return card - 1 if is_twin and has(hand, card - 1) else card


def _is_sound(yard: Yard, move: i64, habit: i64) -> bool:
    action, hand = action_of(move), yard.hands[yard.active]
    if action == codes.DISCARD:
        return _is_sound_discard(yard, card_used(move), habit)
    if action == codes.HIDE_NUT:
        return True
    if action == codes.DROP_NUTS:
        return yard.room(yard.active) == 0
    if action == codes.OFFER_TRADE:
        others = without_card(hand, cards.TRADE)
        if detail_of(move) != _twin_of(least_useful(yard, others), hand):
            return False
    return action == action_of(habit) == codes.LAY_SPOT or not strands_golden_nut(yard, move)


def _is_sound_discard(yard: Yard, card: i64, habit: i64) -> bool:
    hand = yard.hands[yard.active]
    if action_of(habit) == codes.PLAY_NUT_CARD:
        return False
    if action_of(habit) != codes.DISCARD:
        # With a useless card left over for the discard, the play costs nothing.
        rest = without_card(hand, card_used(habit))
        if usefulness(yard, rest, least_useful(yard, rest)) <= 0:
            return False
    least = usefulness(yard, hand, least_useful(yard, hand))
    return usefulness(yard, hand, card) <= least + _DISCARD_LEEWAY


def eagerly_played(yard: Yard) -> i64:
    """The set of kinds that the active seat would play before its discard, if it held one."""
    trial = yard.copy()
    trial.plays = 0
    trial.held[trial.active] = 2
    kinds: i64 = NOTHING
    for card in range(i64(cards.KINDS)):
        trial.hands[trial.active] = with_card(with_card(EMPTY_HAND, cards.SHIELD), card)
        if action_of(greedy_move(trial)) != codes.DISCARD:
            kinds = including(kinds, card)
    return kinds
