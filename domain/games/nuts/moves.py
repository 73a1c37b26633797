"""What a seat can do in Hide Your Nuts. Only the card that is given in a trade is secret."""

from functools import cache
from typing import Annotated, Any

from msgspec import UNSET, Meta, UnsetType

from drey.domain.games.nuts import cards, codes
from drey.domain.games.nuts.names import (
    CARDS,
    AttackCard,
    Card,
    DefenseCard,
    NutCard,
    Place,
    SpotCard,
    Target,
    WeatherCard,
)
from drey.domain.games.nuts.spots import MOST_SPOTS
from drey.domain.shapes import Move, OpenMove

Given = Annotated[Card, Meta(description="The card from the mover's hand that the target gets.")]


class PlayNutCard(OpenMove, frozen=True, tag="play_nut_card"):
    """Exchange a nut card for nuts. Each is then placed by `hide_nut` or `lay_spot`."""

    shown = "card"
    card: NutCard


class HideNut(OpenMove, frozen=True, tag="hide_nut"):
    """Put one loose nut into one of your hiding spots that has room."""

    shown = "spot"
    spot: Place


class LaySpot(OpenMove, frozen=True, tag="lay_spot"):
    """Lay a hiding spot at the end of your row, with one loose nut in it. This is a play."""

    shown = "card"
    card: SpotCard


class DropNuts(OpenMove, frozen=True, tag="drop_nuts"):
    """Give up the loose nuts: a Sneaky Chipmunk's at will, others once your spots are full."""


class DefendSpot(OpenMove, frozen=True, tag="defend"):
    """Put a Guardian Squirrel below a full spot of yours, or a Second Defense below a Guardian."""

    shown = "card spot"
    card: DefenseCard
    spot: Place


class AttackSpot(OpenMove, frozen=True, tag="attack"):
    """Play an action card on another seat's spot. That seat answers, unless its hand is empty."""

    shown = "card target spot"
    card: AttackCard
    target: Target
    spot: Place


class SeenTrade(OpenMove, frozen=True, tag="trade"):
    """Trade Cards was played. Only the mover sees what it chose to `give`."""

    shown = "target give"
    target: Target
    give: Given | UnsetType = UNSET


class Trade(Move, frozen=True, tag="trade"):
    """Play Trade Cards: unless the target shields, swap `give` for a random card of theirs."""

    target: Target
    give: Given

    def seen(self, *, own: bool) -> SeenTrade:
        return SeenTrade(self.target, self.give if own else UNSET)


class PlayWeather(OpenMove, frozen=True, tag="play_weather"):
    """Wreck the others' undefended Nutsacks (Tornado), Holes (Flood) or Bushes (Fire)."""

    shown = "card"
    card: WeatherCard


class Shield(OpenMove, frozen=True, tag="shield"):
    """Stop the action card that was just played against you, with a Hard Shell Shield."""


class Allow(OpenMove, frozen=True, tag="allow"):
    """Let the action card take effect. The target is asked whether or not it holds a shield."""


class Discard(OpenMove, frozen=True, tag="discard"):
    """End the turn by discarding any one card face up, with no effect."""

    shown = "card"
    card: Card


_OPEN = (PlayNutCard, HideNut, LaySpot, DropNuts, DefendSpot, AttackSpot, PlayWeather)
MOVE_TYPES = (*_OPEN, Trade, Shield, Allow, Discard)
SEEN_MOVE_TYPES = (*_OPEN, SeenTrade, Shield, Allow, Discard)


def move_of(code: int) -> Move:
    action, target, detail = codes.action_of(code), codes.target_of(code), codes.detail_of(code)
    number = codes.card_used(code)
    # Which of the narrower kinds of card it is follows from the action.
    card: Any = None if number == cards.NO_CARD else CARDS[number]
    match action:
        case codes.PLAY_NUT_CARD:
            return PlayNutCard(card)
        case codes.HIDE_NUT:
            return HideNut(detail)
        case codes.LAY_SPOT:
            return LaySpot(card)
        case codes.DROP_NUTS:
            return DropNuts()
        case codes.DEFEND:
            return DefendSpot(card, detail)
        case codes.ATTACK:
            return AttackSpot(card, target, detail)
        case codes.OFFER_TRADE:
            return Trade(target, CARDS[detail])
        case codes.PLAY_WEATHER:
            return PlayWeather(card)
        case codes.BLOCK:
            return Shield()
        case codes.ALLOW:
            return Allow()
    return Discard(card)


@cache
def codes_at(seats: int) -> dict[Move, int]:
    """Every move that can be named at a table of this size."""
    places, kinds = range(MOST_SPOTS), range(cards.KINDS)
    defenses = (cards.GUARDIAN, cards.SECOND_DEFENSE)
    attacks = (cards.NUTCRACKER, cards.CHIPMUNK, cards.RACCOON, cards.DOG)
    every = [
        *(codes.playing(codes.PLAY_NUT_CARD, card) for card in kinds if cards.is_nut(card)),
        *(codes.playing(codes.LAY_SPOT, card) for card in kinds if cards.is_spot(card)),
        *(codes.playing(codes.PLAY_WEATHER, card) for card in kinds if cards.is_weather(card)),
        *(codes.playing(codes.DISCARD, card) for card in kinds),
        *(codes.hiding_in(place) for place in places),
        *(codes.coded(codes.DEFEND, card, 0, place) for card in defenses for place in places),
        *(
            codes.coded(codes.ATTACK, card, target, place)
            for card in attacks
            for target in range(seats)
            for place in places
        ),
        *(codes.trading(target, give) for target in range(seats) for give in kinds),
        codes.dropping(),
        codes.blocking(),
        codes.allowing(),
    ]
    return {move_of(code): code for code in every}
