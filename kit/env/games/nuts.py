"""Hide Your Nuts as numbers.

Each field of an observation is a count or, where it says "which", a 1 among zeros. Shapes are in
brackets.

- `phase`, `active` (phases; seats): which decision is open, and whose turn it is.
- `plays_left`, `loose_nuts` (1): plays left in the turn, and nuts that wait to be hidden.
- `hand` (kinds of card): the observer's cards.
- `hand_sizes`, `nuts` (seats): cards held, and nuts hidden.
- `spots` (seats x places x 3): each hiding spot's room, nuts and defences.
- `attack_card`, `attack_spot`, `attack_gift` (kinds; places; kinds): which attack waits for an
  answer, on which spot, and the card offered in a trade if the observer may know it.
- `draw_pile`, `discards` (1; kinds): the pile's size, and the discards.
- `known_cards` (seats x kinds): memory: cards that a rival got from the observer in a trade, and
  must still hold.
"""

from typing import Any, get_args

from msgspec import UNSET
from msgspec.structs import replace

from drey.ai.games.nuts.observer import SPOT_CELLS, YardObserver
from drey.domain.games.nuts import cards, codes, moves, rules
from drey.domain.games.nuts.facts import CardsTraded
from drey.domain.games.nuts.game import Nuts
from drey.domain.games.nuts.names import NUMBERS, Card
from drey.domain.games.nuts.spots import MOST_SPOTS
from drey.domain.games.nuts.state import NutsPlayer, NutsState, Phase
from drey.domain.record.facts import MoveMade
from drey.domain.shapes import Fact, Move
from drey.domain.terms import Seat
from drey.kit.env.encoding import Encoding

_PHASES = {phase: index for index, phase in enumerate(get_args(Phase))}
_WITHOUT_A_CARD = {moves.HideNut, moves.DropNuts, moves.Allow}
_LARGEST_SPOT = cards.capacity(cards.BUSH)
_MOST_NUTS = sum(cards.capacity(card) * cards.COPIES[card] for card in range(cards.BUSH + 1))


class NutsEncoding(Encoding[Nuts, NutsState]):
    observer = YardObserver
    remembers = frozenset(
        {*moves.MOVE_TYPES, *moves.SEEN_MOVE_TYPES, CardsTraded} - _WITHOUT_A_CARD
    )

    def __init__(self, game: Nuts) -> None:
        super().__init__(game)
        seats, field = self.seats, self.field
        self.phase = field("phase", len(_PHASES))
        self.active = field("active", seats)
        self.plays_left = field("plays_left", 1, high=rules.PLAYS_PER_TURN)
        self.loose_nuts = field("loose_nuts", 1, high=max(map(cards.worth, _nut_cards())))
        self.hand = field("hand", cards.KINDS, high=rules.FULL_HAND)
        self.hand_sizes = field("hand_sizes", seats, high=rules.FULL_HAND)
        self.nuts = field("nuts", seats, high=_MOST_NUTS)
        self.spots = field("spots", seats, MOST_SPOTS, SPOT_CELLS, high=_LARGEST_SPOT)
        self.attack_card = field("attack_card", cards.KINDS)
        self.attack_spot = field("attack_spot", MOST_SPOTS)
        self.attack_gift = field("attack_gift", cards.KINDS)
        self.draw_pile = field("draw_pile", 1, high=sum(cards.COPIES))
        self.discards = field("discards", cards.KINDS, high=max(cards.COPIES))
        self.known_cards = field("known_cards", seats, cards.KINDS, high=rules.FULL_HAND)
        self._no_cards = bytes(seats * cards.KINDS)
        self._rows: list[tuple[NutsPlayer | None, bytes]] = [(None, b"")] * seats
        self._pile: list[Card] = []
        self._counts = bytearray(cards.KINDS)

    def actions(self, seat: Seat) -> list[Move]:
        def turned(move: Move) -> list[Move]:
            if not isinstance(move, moves.AttackSpot | moves.Trade):
                return [move]
            return [replace(move, target=(seat + move.target) % self.seats)] if move.target else []

        return [action for move in moves.codes_at(self.seats) for action in turned(move)]

    def remember(self, cells: bytearray, seat: Seat, fact: Fact) -> None:
        if isinstance(fact, CardsTraded):
            self._traded(cells, seat, fact)
        elif not cells.startswith(self._no_cards, self.known_cards) and isinstance(fact, MoveMade):
            self._gone(cells, self._known(seat, fact.seat), self._card_used(fact.move))

    def _traded(self, cells: bytearray, seat: Seat, trade: CardsTraded) -> None:
        if trade.given is UNSET or trade.taken is UNSET:
            for rival in (trade.seat, trade.target):  # Any card of either may have changed hands.
                known = self._known(seat, rival)
                cells[known : known + cards.KINDS] = bytes(cards.KINDS)
            return
        rival, gained, lost = trade.target, trade.given, trade.taken
        if rival == seat:
            rival, gained, lost = trade.seat, lost, gained
        self._gone(cells, self._known(seat, rival), NUMBERS[lost])
        cells[self._known(seat, rival) + NUMBERS[gained]] += 1

    def _known(self, seat: Seat, rival: Seat) -> int:
        return self.known_cards + (rival - seat) % self.seats * cards.KINDS

    @staticmethod
    def _gone(cells: bytearray, known: int, card: int) -> None:
        if cells[known + card]:
            cells[known + card] -= 1

    def _card_used(self, move: Any) -> int:
        code = self.game.code_of(move)
        return cards.TRADE if code is None else codes.card_used(code)  # A trade, less its gift.

    def show(self, cells: bytearray, seat: Seat, state: NutsState) -> None:
        seats = self.seats
        cells[self.phase + _PHASES[state.phase]] = 1
        cells[self.active + (state.active - seat) % seats] = 1
        cells[self.plays_left] = state.plays_left
        cells[self.loose_nuts] = state.loose_nuts.nuts if state.loose_nuts else 0
        for card in state.players[seat].hand or ():
            cells[self.hand + NUMBERS[card]] += 1
        for player in state.players:
            place = (player.seat - seat) % seats
            cells[self.hand_sizes + place] = player.hand_size
            cells[self.nuts + place] = player.nuts
            last, row = self._rows[player.seat]
            if player is not last:  # A side that has not changed is the very same object.
                drawn = ((s.capacity, s.nuts, s.guardian + s.second_defense) for s in player.spots)
                row = b"".join(map(bytes, drawn))
                self._rows[player.seat] = player, row
            at = self.spots + place * MOST_SPOTS * SPOT_CELLS
            cells[at : at + len(row)] = row
        if attack := state.attack:
            cells[self.attack_card + NUMBERS[attack.card]] = 1
            if attack.spot is not None:
                cells[self.attack_spot + attack.spot] = 1
            if attack.give is not None:
                cells[self.attack_gift + NUMBERS[attack.give]] = 1
        cells[self.draw_pile] = state.draw_pile
        if (pile := state.discard_pile) != self._pile:
            if pile[: len(self._pile)] != self._pile:
                self._pile, self._counts = [], bytearray(cards.KINDS)
            for card in pile[len(self._pile) :]:
                self._counts[NUMBERS[card]] += 1
            self._pile = pile
        cells[self.discards : self.discards + cards.KINDS] = self._counts


def _nut_cards() -> list[int]:
    return [card for card in range(cards.KINDS) if cards.is_nut(card)]


ENCODING = NutsEncoding
