"""Which rule an illegal move breaks. Nothing here reads another seat's hand or the draw pile."""

from drey.domain.games.nuts import cards, codes, rules, spots
from drey.domain.games.nuts.names import CARDS, printed
from drey.domain.games.nuts.rules import Yard
from drey.domain.voice import nth

_PHASE_OF = {
    codes.HIDE_NUT: rules.PLACING,
    codes.LAY_SPOT: rules.PLACING,
    codes.DROP_NUTS: rules.PLACING,
    codes.BLOCK: rules.ANSWERING,
    codes.ALLOW: rules.ANSWERING,
}
_NO_LOOSE_NUTS = "there are no loose nuts until you play a nut card or steal one"
_UNPROMPTED = {
    codes.HIDE_NUT: _NO_LOOSE_NUTS,
    codes.DROP_NUTS: _NO_LOOSE_NUTS,
    codes.LAY_SPOT: "a hiding spot is laid only with a nut to put in it, so play a nut card first",
    codes.BLOCK: "a Hard Shell Shield only answers an action card that is played against you",
    codes.ALLOW: "no action card is waiting for your answer",
}
_ASKED = {
    rules.PLACING: "the loose nuts are placed or dropped before anything else",
    rules.ANSWERING: "an action card played against you is first blocked with a shield, or allowed",
}


def objection(yard: Yard, move: int) -> str:
    action, card = codes.action_of(move), codes.card_used(move)
    if _PHASE_OF.get(action, rules.PLAYING) != yard.phase:
        return _UNPROMPTED[action] if yard.phase == rules.PLAYING else _ASKED[yard.phase]
    if card != cards.NO_CARD:
        if not cards.has(yard.hands[yard.to_move], card):
            return f"you hold no {printed(CARDS[card])}"
        if yard.plays == rules.PLAYS_PER_TURN:
            return (
                f"at most {rules.PLAYS_PER_TURN} cards are played in a turn, hiding spots included"
            )
        if yard.plays_left() == 0:
            return "your last card must be kept for the discard"
    match action:
        case codes.PLAY_NUT_CARD if cards.has_any(
            yard.hands[yard.active], cards.NUTSACK, cards.BUSH
        ):
            return "your spots have no room, and a nut card with a new spot takes two plays"
        case codes.PLAY_NUT_CARD:
            return "a nut card needs room for at least one nut, on the table or in a new spot"
        case codes.DROP_NUTS if yard.owes_a_nut():
            return "at least one nut of a nut card must be hidden"
        case codes.DROP_NUTS:
            return "nuts are dropped only when all your hiding spots are full"
        case codes.ATTACK | codes.OFFER_TRADE:
            return _against_attack(yard, card, codes.target_of(move), codes.detail_of(move))
    return _against_own_spot(yard, card, codes.detail_of(move))


def _against_own_spot(yard: Yard, card: int, place: int) -> str:
    if yard.laid[yard.active] == 0:
        return "you have no hiding spot yet"
    if place >= yard.laid[yard.active]:
        return f"you have no {nth(place)} hiding spot"
    spot = yard.spot(yard.active, place)
    if card == cards.NO_CARD:
        return f"a {printed(CARDS[spots.card_of(spot)])} holds only {spots.nuts_in(spot)} nuts"
    if spots.defenses_of(spot) != spots.UNDEFENDED:
        return f"a hiding spot takes only one {printed(CARDS[card])}"
    if card == cards.GUARDIAN:
        return "a Guardian Squirrel needs a full hiding spot"
    return "a Second Defense needs a hiding spot with a Guardian Squirrel"


def _against_attack(yard: Yard, card: int, target: int, detail: int) -> str:
    if target == yard.active:
        return "an action card is played on another seat"
    if card == cards.TRADE:
        if yard.held[target] == 0:
            return "that rival has no card to trade"
        if detail == cards.TRADE:
            return "the Trade Cards that you play is discarded, so it cannot be the card you give"
        return f"you hold no {printed(CARDS[detail])} to give"
    if not any(yard.laid[seat] for seat in range(yard.seats) if seat != yard.active):
        return "no rival has a hiding spot yet"
    if detail >= yard.laid[target]:
        return f"that rival has no {nth(detail)} hiding spot"
    name = printed(CARDS[card])
    if spots.defenses_of(yard.spot(target, detail)) == spots.UNDEFENDED:
        return f"a {name} needs a hiding spot with a Guardian Squirrel"
    if card == cards.RACCOON:
        return f"a Second Defense stops a {name}"
    return f"a Guardian Squirrel stops a {name}"
