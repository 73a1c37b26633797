# drey: compiled
"""The rules of Hide Your Nuts. Ids such as N4 name the rulings in docs/games/nuts.md."""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from drey.domain.games.nuts import cards, codes
from drey.domain.games.nuts.cards import EMPTY_HAND, KINDS, NO_CARD, has, with_card, without_card
from drey.domain.games.nuts.codes import NO_MOVE, card_used, coded, detail_of, playing, target_of
from drey.domain.games.nuts.layout import DEALT, DREW, DROPPED, TRADED, Layout
from drey.domain.games.nuts.spots import (
    UNDEFENDED,
    can_attack,
    can_defend,
    card_of,
    defenses_of,
    room_in,
)
from drey.domain.games.position import CHANCE, OVER

FULL_HAND: Final = 6
PLAYS_PER_TURN: Final = 5
TURN_LIMIT: Final = 1000

# Phases.
DEALING: Final = 0
RESHUFFLING: Final = 1
TRADING: Final = 2
PLAYING: Final = 3
PLACING: Final = 4
ANSWERING: Final = 5
ENDED: Final = 6


class Yard(Layout):
    """A game of Hide Your Nuts."""

    def __init__(self, seats: i64, first_seat: i64, goal: i64) -> None:
        super().__init__(seats, first_seat)
        self.goal: i64 = goal
        self.phase: i64 = DEALING
        # Whose turn it is, even while another seat answers an attack.
        self.active: i64 = first_seat
        self.plays: i64 = 0
        # While PLACING: the nuts still to place, and the card that brought them.
        self.loose_nuts: i64 = 0
        self.nuts_from: i64 = NO_CARD
        # While ANSWERING or TRADING: the move that is under way.
        self.attack: i64 = NO_MOVE

    def copy(self) -> "Yard":
        twin = Yard(self.seats, self.first_seat, self.goal)
        twin.take_after(self)
        return twin

    def take_after(self, other: "Yard") -> None:
        """Becomes the same position as another of the same table."""
        self.lay_out_like(other)
        self.to_move = other.to_move
        self.turn = other.turn
        self.phase = other.phase
        self.active = other.active
        self.plays = other.plays
        self.loose_nuts = other.loose_nuts
        self.nuts_from = other.nuts_from
        self.attack = other.attack

    def has_won(self, seat: i64) -> bool:
        return self.phase == ENDED and seat == self.active and self.score(seat) >= self.goal

    # What the active seat may do.

    def plays_left(self) -> i64:
        """One card must remain for the discard (N4)."""
        return max(0, min(PLAYS_PER_TURN - self.plays, self.held[self.active] - 1))

    def can_play_nut_card(self) -> bool:
        """At least one of its nuts must find a place (N11)."""
        has_spot_card = cards.has_any(self.hands[self.active], cards.NUTSACK, cards.BUSH)
        return self.room(self.active) > 0 or (has_spot_card and self.plays_left() >= 2)

    def owes_a_nut(self) -> bool:
        """Whether a nut card has been played and none of its nuts is placed yet."""
        return cards.is_nut(self.nuts_from) and self.loose_nuts == cards.worth(self.nuts_from)

    def can_drop_nuts(self) -> bool:
        if self.nuts_from == cards.CHIPMUNK:
            return True
        return self.room(self.active) == 0 and not self.owes_a_nut()

    def legal_moves(self) -> vec[i64]:
        moves = vec[i64](capacity=16)
        if self.phase == PLAYING:
            hand = self.hands[self.active]
            if self.plays_left() > 0:
                for card in range(i64(cards.BABY_NUT), KINDS):
                    if has(hand, card):
                        moves = self.with_plays_of(card, moves)
            for card in range(i64(KINDS)):
                if has(hand, card):
                    moves = append(moves, playing(codes.DISCARD, card))
        elif self.phase == PLACING:
            moves = self.with_placings(moves)
        elif self.phase == ANSWERING:
            if has(self.hands[self.to_move], cards.SHIELD):
                moves = append(moves, codes.blocking())
            moves = append(moves, codes.allowing())
        return moves

    def with_plays_of(self, card: i64, moves: vec[i64]) -> vec[i64]:
        seat = self.active
        if cards.is_nut(card):
            if self.can_play_nut_card():
                moves = append(moves, playing(codes.PLAY_NUT_CARD, card))
        elif cards.is_weather(card):
            moves = append(moves, playing(codes.PLAY_WEATHER, card))
        elif card == cards.GUARDIAN or card == cards.SECOND_DEFENSE:
            for place in range(self.laid[seat]):
                if can_defend(card, self.spot(seat, place)):
                    moves = append(moves, coded(codes.DEFEND, card, 0, place))
        elif card != cards.SHIELD:
            for target in range(self.seats):
                if target != seat:
                    moves = self.with_attacks_on(target, card, moves)
        return moves

    def with_attacks_on(self, target: i64, card: i64, moves: vec[i64]) -> vec[i64]:
        if card != cards.TRADE:
            for place in range(self.laid[target]):
                if can_attack(card, self.spot(target, place)):
                    moves = append(moves, coded(codes.ATTACK, card, target, place))
        elif self.held[target] > 0:
            others = without_card(self.hands[self.active], cards.TRADE)
            for give in range(i64(KINDS)):
                if has(others, give):
                    moves = append(moves, codes.trading(target, give))
        return moves

    def with_placings(self, moves: vec[i64]) -> vec[i64]:
        seat = self.active
        for place in range(self.laid[seat]):
            if room_in(self.spot(seat, place)) > 0:
                moves = append(moves, codes.hiding_in(place))
        if self.plays_left() > 0:
            for card in range(i64(cards.NUTSACK), cards.BUSH + 1):
                if has(self.hands[seat], card):
                    moves = append(moves, playing(codes.LAY_SPOT, card))
        if self.can_drop_nuts():
            moves = append(moves, codes.dropping())
        return moves

    # Moves.

    def apply(self, move: i64) -> None:
        action, card, seat = codes.action_of(move), card_used(move), self.to_move
        if card != NO_CARD:
            self.give_up(seat, card)
            if action != codes.LAY_SPOT and action != codes.DEFEND:
                self.discard(card)
            if action != codes.BLOCK and action != codes.DISCARD:
                self.plays += 1
        if action == codes.HIDE_NUT:
            self.add_nuts(seat, detail_of(move), 1)
            self.place_nuts(self.loose_nuts - 1, self.nuts_from)
        elif action == codes.DISCARD:
            self.end_turn()
        elif action == codes.PLAY_NUT_CARD:
            self.place_nuts(cards.worth(card), card)
        elif action == codes.LAY_SPOT:
            self.lay_spot(seat, card)
            self.place_nuts(self.loose_nuts - 1, self.nuts_from)
        elif action == codes.DEFEND:
            self.add_defenses(seat, detail_of(move), 1)
        elif action == codes.ATTACK or action == codes.OFFER_TRADE:
            self.open_shield_window(move)
        elif action == codes.ALLOW:
            self.strike()
        elif action == codes.PLAY_WEATHER:
            self.wreck(cards.wrecked_by(card))
        else:
            # A block leaves the attack undone, and a drop the loose nuts unplaced.
            self.play_on()

    def play_on(self) -> None:
        if self.loose_nuts > 0:
            self.note(DROPPED, self.active, self.loose_nuts, 0, 0)
        self.loose_nuts = 0
        self.nuts_from = NO_CARD
        self.attack = NO_MOVE
        self.phase = PLAYING
        self.to_move = self.active

    def place_nuts(self, nuts: i64, card: i64) -> None:
        self.loose_nuts = nuts
        self.nuts_from = card
        self.attack = NO_MOVE
        self.phase = PLACING
        self.to_move = self.active
        # With a play left the seat is asked, spot card or not, or the drop would show its hand.
        if nuts == 0 or (self.plays_left() == 0 and self.room(self.active) == 0):
            self.play_on()

    def open_shield_window(self, attack: i64) -> None:
        self.attack = attack
        if self.held[target_of(attack)] == 0:
            self.strike()
        else:
            # Asked even with no shield in hand: asking only holders would give the card away.
            self.phase = ANSWERING
            self.to_move = target_of(attack)

    def strike(self) -> None:
        card, target, place = card_used(self.attack), target_of(self.attack), detail_of(self.attack)
        if card == cards.TRADE:
            self.phase = TRADING
            self.to_move = CHANCE
            return
        if card == cards.DOG or card == cards.RACCOON:
            self.lose_defense(target, place)
        if card != cards.DOG:
            self.lose_nut(target, place, card)
        if card == cards.CHIPMUNK or card == cards.RACCOON:
            self.place_nuts(1, card)
        else:
            self.play_on()

    def wreck(self, spot_card: i64) -> None:
        victim = self.seat_after(self.active)
        while victim != self.active:
            # From the end of the row, so that no spot is renumbered before its own loss is told.
            place = self.laid[victim]
            while place > 0:
                place -= 1
                spot = self.spot(victim, place)
                if card_of(spot) == spot_card and defenses_of(spot) == UNDEFENDED:
                    self.lose_spot(victim, place)
            victim = self.seat_after(victim)

    def end_turn(self) -> None:
        if self.score(self.active) >= self.goal or self.turn == TURN_LIMIT:
            self.phase = ENDED
            self.to_move = OVER
        else:
            self.active = self.seat_after(self.active)
            self.plays = 0
            self.turn += 1
            self.draw_up()

    def draw_up(self) -> None:
        """Leaves the seat at least one card, if only the last turn's discard, so nobody passes."""
        seat = self.active
        new: i64 = EMPTY_HAND
        while self.held[seat] < FULL_HAND and self.cards_to_draw() > 0:
            new = with_card(new, self.draw(seat))
        if new != EMPTY_HAND:
            self.note(DREW, seat, new, 0, 0)
        if self.held[seat] < FULL_HAND and len(self.discards) > 0:
            self.phase = RESHUFFLING
            self.to_move = CHANCE
        else:
            self.play_on()

    # Chance.

    def pile(self) -> vec[i64]:
        if self.phase == TRADING:
            return cards.cards_in(self.hands[target_of(self.attack)])
        return self.discards[:] if self.phase == RESHUFFLING else cards.whole_deck()

    def settle(self, order: vec[i64]) -> None:
        if self.phase == TRADING:
            self.swap(target_of(self.attack), detail_of(self.attack), order[0])
            return
        self.deck = order
        self.drawn = 0
        self.discards = vec[i64]()
        if self.phase == DEALING:
            self.deal()
        self.draw_up()

    def deal(self) -> None:
        for dealt in range(FULL_HAND * self.seats):
            self.draw((self.first_seat + dealt) % self.seats)
        for seat in range(self.seats):
            self.note(DEALT, seat, self.hands[seat], 0, 0)
        self.turn = 1

    def swap(self, target: i64, given: i64, taken: i64) -> None:
        self.give_up(target, taken)
        self.give_up(self.active, given)
        self.take_up(target, given)
        self.take_up(self.active, taken)
        self.note(TRADED, self.active, target, given, taken)
        self.play_on()
