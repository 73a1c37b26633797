"""Hide Your Nuts, as the table sees it."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import ClassVar, cast

from drey.domain.games.game import Game
from drey.domain.games.nuts import cards, codes, facts, layout, moves, rules, spots
from drey.domain.games.nuts.names import CARDS, MOST_SEATS, DefenseCard, SpotCard, named, spelled
from drey.domain.games.nuts.objections import objection
from drey.domain.games.nuts.options import NutsOptions
from drey.domain.games.nuts.rules import Yard
from drey.domain.games.nuts.state import (
    HidingSpot,
    LooseNuts,
    NutsPlayer,
    NutsState,
    PendingAttack,
    Phase,
)
from drey.domain.games.nuts.words import NutsWords
from drey.domain.games.position import Note
from drey.domain.shapes import Fact, Move
from drey.domain.terms import Names, Seat, Viewer

_PHASES: dict[int, Phase] = {
    rules.DEALING: "shuffle",
    rules.RESHUFFLING: "shuffle",
    rules.TRADING: "shuffle",
    rules.PLAYING: "play",
    rules.PLACING: "place",
    rules.ANSWERING: "answer",
    rules.ENDED: "over",
}
_PILES = {rules.DEALING: "draw", rules.RESHUFFLING: "discard", rules.TRADING: "trade"}


class Nuts(Game[NutsOptions, Yard]):
    id = "nuts"
    name = "Hide Your Nuts"
    credit = "hideyournutsgame.com"
    rules_version = 1
    min_seats = 2
    max_seats = MOST_SEATS
    options_type = NutsOptions
    state_type = NutsState
    move_types = moves.MOVE_TYPES
    seen_move_types = moves.SEEN_MOVE_TYPES
    fact_types = facts.FACT_TYPES
    words = NutsWords
    bots = "drey.ai.games.nuts"
    bot_version = 2
    level_ratings: ClassVar = {
        1: {"easy": 1347, "medium": 1500, "hard": 1547, "master": 1603},
        2: {"easy": 1387, "medium": 1500, "hard": 1576, "master": 1613},
    }
    encoding = "drey.kit.env.games.nuts"

    @classmethod
    def complete(cls, seats: int, options: NutsOptions) -> NutsOptions:
        return NutsOptions(options.goal_for(seats))

    def setup(self, first_seat: Seat) -> Yard:
        return Yard(self.seats, first_seat, self.options.goal_for(self.seats))

    def pile_name(self, position: Yard) -> str:
        return _PILES[position.phase]

    def item_name(self, position: Yard, item: int) -> str:
        return CARDS[item]

    def code_of(self, move: Move) -> int | None:
        return moves.codes_at(self.seats).get(move)

    def move_of(self, code: int) -> Move:
        return moves.move_of(code)

    def objection(self, position: Yard, move: Move) -> str:
        code = self.code_of(move)
        if code is not None:
            return objection(position, code)
        if isinstance(move, moves.AttackSpot | moves.Trade) and move.target >= self.seats:
            return f"this table has no seat {move.target}"
        return "the move names a card or a hiding spot that does not exist"

    def narrate(self, position: Yard, notes: Sequence[Note]) -> Iterator[Fact]:
        for note in notes:
            match note:
                case layout.DEALT, seat, hand, _, _:
                    yield facts.CardsDealt(seat, rules.FULL_HAND, named(hand))
                case layout.DREW, seat, hand, _, _:
                    drawn = named(hand)
                    yield facts.CardsDrawn(seat, len(drawn), drawn)
                case layout.TRADED, seat, target, given, taken:
                    yield facts.CardsTraded(seat, target, CARDS[given], CARDS[taken])
                case layout.NUT_TAKEN, seat, place, card, action_card:
                    stolen = action_card != cards.NUTCRACKER
                    yield facts.NutLost(seat, place, _spot_card(card), stolen)
                case layout.DEFENSE_LOST, seat, place, card, defense:
                    lost = cast("DefenseCard", CARDS[defense])
                    yield facts.DefenseLost(seat, place, _spot_card(card), lost)
                case layout.SPOT_LOST, seat, place, card, nuts:
                    yield facts.SpotLost(seat, place, _spot_card(card), nuts)
                case layout.DROPPED, seat, nuts, _, _:
                    yield facts.NutsDropped(seat, nuts)

    def state(self, position: Yard, viewer: Viewer) -> NutsState:
        loose = position.loose_nuts
        return NutsState(
            phase=_PHASES[position.phase],
            turn=position.turn,
            goal=position.goal,
            active=position.active,
            plays_left=0 if position.phase == rules.ENDED else position.plays_left(),
            loose_nuts=LooseNuts(CARDS[position.nuts_from], loose) if loose else None,
            attack=_attack(position, viewer),
            draw_pile=position.cards_to_draw(),
            discard_pile=[CARDS[card] for card in position.discards],
            players=_players(position, viewer),
        )

    def secrets(self, position: Yard, names: Names) -> list[str]:
        lines = [
            f"{names[s]} holds {spelled(named(hand))}" for s, hand in enumerate(position.hands)
        ]
        coming = position.deck[position.drawn : position.drawn + rules.FULL_HAND]
        return [*lines, f"Next in the draw pile: {spelled(CARDS[card] for card in coming)}"]


def _spot_card(card: int) -> SpotCard:
    return cast("SpotCard", CARDS[card])


def _players(yard: Yard, viewer: Viewer) -> list[NutsPlayer]:
    rows, held, players = yard.rows, yard.held, []
    for seat, laid in enumerate(yard.laid):
        start = seat * spots.MOST_SPOTS
        hand = yard.hands[seat] if seat == viewer else None
        players.append(_player(seat, tuple(rows[start : start + laid]), held[seat], hand))
    return players


# Most of the table is as it was a move ago.
@lru_cache(maxsize=1024)
def _player(seat: Seat, row: tuple[int, ...], held: int, hand: int | None) -> NutsPlayer:
    return NutsPlayer(
        seat=seat,
        nuts=sum(map(spots.nuts_in, row)),
        spots=[_spot(place, spot) for place, spot in enumerate(row)],
        hand_size=held,
        hand=None if hand is None else named(hand),
    )


@cache
def _spot(place: int, spot: int) -> HidingSpot:
    return HidingSpot(
        spot=place,
        card=_spot_card(spots.card_of(spot)),
        capacity=cards.capacity(spots.card_of(spot)),
        nuts=spots.nuts_in(spot),
        guardian=spots.defenses_of(spot) != spots.UNDEFENDED,
        second_defense=spots.defenses_of(spot) == spots.DOUBLY_DEFENDED,
    )


def _attack(yard: Yard, viewer: Viewer) -> PendingAttack | None:
    if yard.attack == codes.NO_MOVE:
        return None
    card, detail = codes.card_used(yard.attack), codes.detail_of(yard.attack)
    is_trade = card == cards.TRADE
    return PendingAttack(
        card=CARDS[card],
        attacker=yard.active,
        target=codes.target_of(yard.attack),
        spot=None if is_trade else detail,
        give=CARDS[detail] if is_trade and viewer == yard.active else None,
    )


GAME = Nuts
