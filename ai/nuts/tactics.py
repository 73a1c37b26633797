# drey: compiled
"""Which moves of Hide Your Nuts are worth a search, and what an imagined game was worth."""

from typing import Final, cast

from librt.vecs import append, vec
from mypy_extensions import i64

from drey.ai.nuts.greedy import greedy_move
from drey.ai.nuts.hands import is_sure_to_win, least_useful
from drey.ai.tactics import Tactics
from drey.ai.tree import mixed
from drey.domain.bits import NOTHING, including
from drey.domain.dice import Dice
from drey.domain.nuts import cards, codes, rules
from drey.domain.nuts.cards import EMPTY_HAND, has, with_card, without_card
from drey.domain.nuts.codes import action_of, card_used, coded, detail_of, target_of
from drey.domain.nuts.rules import Yard
from drey.domain.position import OVER, Position

_STANDING_SHARE: Final = 0.2
"""How much of a reward is the lead in nuts, which keeps a won or lost seat playing properly."""


class YardTactics(Tactics):
    def greedy(self, position: Position, dice: Dice) -> i64:
        return greedy_move(cast(Yard, position))

    def rollout_move(self, position: Position, dice: Dice) -> i64:
        return greedy_move(cast(Yard, position))

    def candidates(self, position: Position) -> vec[i64]:
        yard = cast(Yard, position)
        if yard.phase == rules.ANSWERING or is_sure_to_win(yard):
            return vec[i64]([greedy_move(yard)])
        habit = greedy_move(yard)
        moves = vec[i64]([self.stand_in(yard, habit)])
        for move in yard.legal_moves():
            if (
                move != moves[0]
                and self.stand_in(yard, move) == move
                and _is_sound(yard, move, habit)
            ):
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

    def is_reflex(self, position: Position) -> bool:
        return cast(Yard, position).phase == rules.ANSWERING

    def is_forced(self, position: Position) -> bool:
        yard = cast(Yard, position)
        if yard.phase == rules.PLACING:
            return yard.plays_left() == 0 and len(yard.legal_moves()) == 1
        return yard.phase == rules.PLAYING and yard.held[yard.active] == 1


def _pace(yard: Yard, seat: i64) -> float:
    """A seat's chance to win is about its share of all seats' paces."""
    distance = float(max(yard.goal - yard.score(seat), 0) + 4)
    return 1.0 / (distance * distance * distance)


def _twin_of(card: i64, hand: i64) -> i64:
    is_twin = card == cards.SHRIVELED_NUT or card == cards.MUSTACHIO_NUT
    return card - 1 if is_twin and has(hand, card - 1) else card


def _is_sound(yard: Yard, move: i64, habit: i64) -> bool:
    action = action_of(move)
    if action == codes.DISCARD:
        return action_of(habit) != codes.PLAY_NUT_CARD and card_used(move) != cards.GOLDEN_NUT
    if action == codes.OFFER_TRADE:
        others = without_card(yard.hands[yard.active], cards.TRADE)
        return detail_of(move) == _twin_of(least_useful(yard, others), others)
    return action != codes.DROP_NUTS or yard.room(yard.active) == 0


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
