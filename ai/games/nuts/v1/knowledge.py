"""What a seat knows of the cards that it cannot see."""

from collections import Counter
from typing import cast

from msgspec import UNSET

from drey.ai.games.nuts.v1.tactics import eagerly_played
from drey.ai.games.nuts.v1.traces import Traces
from drey.ai.games.nuts.v1.worlds import ImaginedYard, YardWorlds
from drey.ai.search.knowledge import Knowledge
from drey.domain.games.bits import NOTHING, including, only
from drey.domain.games.dice import Dice
from drey.domain.games.nuts import cards, codes, facts, moves, rules, spots
from drey.domain.games.nuts.game import Nuts
from drey.domain.games.nuts.names import NUMBERS
from drey.domain.record.facts import MoveMade, PileShuffled
from drey.domain.shapes import Fact, Move
from drey.domain.terms import Seat


class YardKnowledge(Knowledge[Nuts]):
    """Follows the game by its own rules, in a yard where hands and draw pile are only counts."""

    def __init__(self, game: Nuts, seat: Seat, first_seat: Seat) -> None:
        super().__init__(game, seat, first_seat)
        self._yard = game.setup(first_seat)
        self._hand = cards.EMPTY_HAND
        self.traces = Traces()
        # How many cards each seat has chosen to keep, and the kinds that it would hardly have kept.
        self._kept = [0] * game.seats
        self._doubted = [NOTHING] * game.seats

    def observe(self, fact: Fact) -> None:
        match fact:
            case MoveMade():
                self._moved(fact.seat, self._code_of(fact.move))
            case PileShuffled() if self._yard.phase != rules.TRADING:
                self._shuffled()
            case facts.CardsDealt() | facts.CardsDrawn() if fact.cards is not UNSET:
                for card in fact.cards:
                    self._hand = cards.with_card(self._hand, NUMBERS[card])
            case facts.CardsTraded():
                self._traded(fact)

    def worlds(self, recall: float, dice: Dice) -> YardWorlds:
        def lasts(turns: int) -> bool:
            return recall >= 1.0 or all(dice.fraction() < recall for _ in range(turns))

        # Memory counts for little here, so what weakens a level is forgetting to use a card.
        overlooked = NOTHING
        for card in range(cards.GUARDIAN, cards.KINDS):
            if not lasts(1):
                overlooked = including(overlooked, card)
        yard = ImaginedYard(self._yard, self.seat, overlooked)
        yard.hands[self.seat] = self._hand
        traces = [trace for trace in self.traces if lasts(yard.turn - trace.turn)]
        traced = [trace.card for trace in traces]
        untraced = sorted((self._unseen() - Counter(traced)).elements())
        holders = [trace.holders for trace in traces]
        # What a seat kept was plain when its own turn ended.
        ages = [(yard.active - seat) % yard.seats for seat in range(yard.seats)]
        kept = [count if lasts(age) else 0 for count, age in zip(self._kept, ages, strict=True)]
        return YardWorlds(yard, untraced, traced, holders, kept, self._doubted)

    def _code_of(self, move: Move) -> int:
        if isinstance(move, moves.SeenTrade):
            give = cards.NO_CARD if move.give is UNSET else NUMBERS[move.give]
            return codes.trading(move.target, give)
        return cast("int", self.game.code_of(move))

    def _moved(self, seat: Seat, move: int) -> None:
        yard, card = self._yard, codes.card_used(move)
        if card != cards.NO_CARD:
            yard.hands[seat] = cards.with_card(cards.EMPTY_HAND, card)
            self._lost(seat, card)
        if codes.action_of(move) == codes.DISCARD:
            self._kept[seat], self._doubted[seat] = yard.held[seat] - 1, eagerly_played(yard)
        elif move == codes.allowing():
            self._kept[seat] = yard.held[seat]
            self._doubted[seat] = including(self._doubted[seat], cards.SHIELD)
        elif seat == yard.active:
            self._kept[seat], self._doubted[seat] = 0, NOTHING
        emptied = card != cards.NO_CARD and yard.held[seat] == 1
        yard.apply(move)
        self._forget_guesses()
        if emptied:
            self.traces.emptied(seat)

    def _shuffled(self) -> None:
        yard = self._yard
        if yard.phase == rules.RESHUFFLING:
            # The draw pile is used up, so whatever is still unseen is in a rival's hand.
            rivals = NOTHING
            for seat, held in enumerate(yard.held):
                if seat != self.seat and held > 0:
                    rivals = including(rivals, seat)
            untraced = self._unseen() - Counter(trace.card for trace in self.traces)
            for card in sorted(untraced.elements()):
                self.traces.add(card, rivals, yard.turn)
        yard.settle_listed(list(yard.pile()))
        self._forget_guesses()

    def _traded(self, trade: facts.CardsTraded) -> None:
        self._yard.play_on()
        self._kept[trade.target] -= 1
        if trade.given is UNSET or trade.taken is UNSET:
            self.traces.swapped(trade.seat, trade.target)
            return
        given, taken = NUMBERS[trade.given], NUMBERS[trade.taken]
        self._lost(trade.seat, given)
        self._lost(trade.target, taken)
        self._gained(trade.seat, taken)
        self._gained(trade.target, given)

    def _lost(self, seat: Seat, card: int) -> None:
        if seat == self.seat:
            self._hand = cards.without_card(self._hand, card)
        else:
            self.traces.shown(seat, card)

    def _gained(self, seat: Seat, card: int) -> None:
        if seat == self.seat:
            self._hand = cards.with_card(self._hand, card)
        else:
            self.traces.add(card, only(seat), self._yard.turn)

    def _forget_guesses(self) -> None:
        """The rules have dealt from a draw pile whose order is made up."""
        for seat in range(self._yard.seats):
            self._yard.hands[seat] = cards.EMPTY_HAND

    def _unseen(self) -> Counter[int]:
        yard = self._yard
        seen = [*yard.discards, *cards.cards_in(self._hand)]
        for seat in range(yard.seats):
            for place in range(yard.laid[seat]):
                spot = yard.spot(seat, place)
                defenses = [cards.GUARDIAN, cards.SECOND_DEFENSE][: spots.defenses_of(spot)]
                seen += [spots.card_of(spot), *defenses]
        return Counter(dict(enumerate(cards.COPIES))) - Counter(seen)
