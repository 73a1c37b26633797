"""Why one line of Hide Your Nuts beats another."""

from collections import Counter
from collections.abc import Iterator

from drey.ai.coach import Moves, Reason
from drey.ai.games.nuts.v1.greedy import greedy_move
from drey.ai.games.nuts.v1.hands import usefulness
from drey.domain.advice import Theme
from drey.domain.games.nuts import cards, codes, rules
from drey.domain.games.nuts.codes import action_of, card_used, detail_of, target_of
from drey.domain.games.nuts.names import CARDS, printed
from drey.domain.games.nuts.rules import Yard
from drey.domain.games.nuts.spots import UNDEFENDED, card_of, defenses_of, nuts_in
from drey.domain.voice import capitalised, counted, listed, nth

_BLOWS = {
    cards.NUTCRACKER: "lose a nut",
    cards.CHIPMUNK: "have a nut stolen",
    cards.RACCOON: "lose a Guardian Squirrel and a nut",
    cards.DOG: "lose a defense",
    cards.TRADE: "lose a card at random",
}


class _Turn:
    """A line, and the rest of the turn by habit. No attack is blocked, and trades bring no play."""

    def __init__(self, yard: Yard, moves: Moves) -> None:
        self.seat, self.first, self.end = yard.active, moves[0], yard.copy()
        self.name = capitalised(_named(yard, moves[0]))
        self.played: list[int] = []
        self.may_be_blocked = False
        end, planned = self.end, list(moves)
        while action_of(move := planned.pop(0) if planned else greedy_move(end)) != codes.DISCARD:
            if card_used(move) != cards.NO_CARD:
                self.played.append(card_used(move))
            if action_of(move) == codes.OFFER_TRADE:
                end.give_up(self.seat, cards.TRADE)
                end.give_up(self.seat, detail_of(move))
                end.take_up(self.seat, cards.SHIELD)  # It cannot be played on one's own turn.
                end.plays += 1
                continue
            end.apply(move)
            if end.phase == rules.ANSWERING:
                self.may_be_blocked = True
                end.apply(codes.allowing())
        end.give_up(self.seat, card_used(move))
        self.score, self.room = end.score(self.seat), end.room(self.seat)
        self.wins = self.score >= end.goal
        left, held = (Counter(cards.cards_in(at.hands[self.seat])) for at in (end, yard))
        self.kept = left & held
        self.harm = {
            rival: yard.score(rival) - end.score(rival)
            for rival in range(yard.seats)
            if rival != self.seat
        }
        self.guarded = sum(
            nuts_in(s) for s in self.spots(self.seat) if defenses_of(s) != UNDEFENDED
        )
        later = self.played[1:] if card_used(self.first) != cards.NO_CARD else self.played
        names = [
            _card(card) + " twice" * (n == 2) + f" {n} times" * (n > 2)
            for card, n in Counter(later).items()
        ]
        self.told = f"{self.name}, then playing your {listed(names)}," if names else self.name

    def spots(self, seat: int) -> list[int]:
        return [self.end.spot(seat, place) for place in range(self.end.laid[seat])]

    def of_rivals(self) -> list[int]:
        return [spot for rival in self.harm for spot in self.spots(rival)]


def reasons(yard: Yard, better: Moves, worse: Moves) -> Iterator[Reason]:
    if yard.phase == rules.ANSWERING:
        yield _of_answering(yard, better[0])
        return
    good, poor = _Turn(yard, better), _Turn(yard, worse)
    if good.wins and not poor.wins:
        unless = ", unless a shield stops you" if good.may_be_blocked else ""
        text = f"{good.told} would reach {yard.goal} nuts and win this turn{unless}."
        short = f"{poor.name} leaves you with {poor.score}."
        yield Reason("finishing", f"{text} {short}", is_plain=not good.may_be_blocked)
    elif good.wins and poor.may_be_blocked and not good.may_be_blocked:
        text = f"{good.told} would reach {yard.goal} nuts and win this turn."
        yield Reason("finishing", f"{text} {poor.name} lets a shield get in the way.")
    gains = [*_of_hiding(yard, good, poor), *_of_attacking(yard, good, poor)]
    if sum(good.harm.values()) - sum(poor.harm.values()) > good.score - poor.score:
        gains.reverse()
    for theme, gain, loss in (*gains, *_of_the_table(good, poor), *_of_the_hand(yard, good, poor)):
        is_plain = action_of(poor.first) == codes.DROP_NUTS and theme == "gathering"
        yield Reason(theme, f"{good.told} would {gain}. {poor.name} {loss}.", is_plain)


_Differences = Iterator[tuple[Theme, str, str]]
"""What the better line would do, and what the worse one does."""


def _of_answering(yard: Yard, better: int) -> Reason:
    card = card_used(yard.attack)
    blow = f"{_card(card)}, by which you {_BLOWS[card]}"
    if better == codes.blocking():
        return Reason("defense", f"Blocking with your Hard Shell Shield would stop the {blow}.")
    kept = "would keep your Hard Shell Shield for a worse blow"
    return Reason("hand", f"Letting it happen {kept} than the {blow}.")


def _of_hiding(yard: Yard, good: _Turn, poor: _Turn) -> _Differences:
    if good.score > poor.score:
        more, fewer = (turn.score - yard.score(turn.seat) for turn in (good, poor))
        yield "gathering", f"hide {counted(more, 'nut')} this turn", f"leads to {fewer or 'none'}"


def _of_attacking(yard: Yard, good: _Turn, poor: _Turn) -> _Differences:
    for rival in sorted(good.harm, key=yard.score, reverse=True):
        more, fewer = good.harm[rival], poor.harm[rival]
        if more > fewer:
            gain = f"cost a rival {more} of their {counted(yard.score(rival), 'nut')}"
            yield "attack", gain, f"costs them {fewer or 'none'}"
            return


def _of_the_table(good: _Turn, poor: _Turn) -> _Differences:
    if good.guarded > poor.guarded:
        gain = f"leave {good.guarded} of your nuts guarded"
        yield "defense", gain, f"leaves {poor.guarded or 'none'}"
    if len(good.of_rivals()) < len(poor.of_rivals()):
        yield "attack", "empty a rival's spot, which is then lost", "leaves it on the table"
    if sum(map(defenses_of, good.of_rivals())) < sum(map(defenses_of, poor.of_rivals())):
        yield "attack", "strip a defense from a rival's spot", "leaves it in place"
    if good.room > poor.room:
        gain = f"leave room on the table for {counted(good.room, 'more nut')}"
        yield "position", gain, f"leaves room for {poor.room or 'none'}"


def _of_the_hand(yard: Yard, good: _Turn, poor: _Turn) -> _Differences:
    hand = yard.hands[yard.active]
    saved = sorted(good.kept - poor.kept, key=lambda card: -usefulness(yard, hand, card))
    if action_of(poor.first) == codes.OFFER_TRADE and detail_of(poor.first) in saved:
        given = detail_of(poor.first)
        yield "hand", f"keep your {_card(given)}, {_use(given)}", "hands it to a rival"
    if len(good.played) > len(poor.played):
        gain = (
            f"use {counted(len(good.played), 'card')} before the discard, each replaced next turn"
        )
        yield "tempo", gain, f"uses {len(poor.played) or 'none'}"
    if saved:
        yield "hand", f"keep your {_card(saved[0])}, {_use(saved[0])}", "parts with it"
    lone, lonelier = (sum(nuts_in(s) == 1 for s in t.spots(t.seat)) for t in (good, poor))
    if lone < lonelier:
        yield (
            "defense",
            "leave fewer spots with a single nut",
            "leaves one that an attack can empty",
        )
    if good.room < poor.room or sorted(good.spots(good.seat)) != sorted(poor.spots(poor.seat)):
        yield (
            "position",
            f"leave you {_row(good.spots(good.seat))}",
            (f"leaves you {_row(poor.spots(poor.seat))}"),
        )
    if action_of(good.first) == codes.ATTACK and good.of_rivals() != poor.of_rivals():
        spot = yard.spot(target_of(good.first), detail_of(good.first))
        yield "attack", f"hit {_row([spot])}", "leaves that spot stronger"
    if good.played != poor.played and good.may_be_blocked and action_of(good.first) == codes.ATTACK:
        yield "tempo", "show whether it is blocked while you can still adapt", "commits you first"


def _row(spots: list[int]) -> str:
    told = (f"a {_card(card_of(spot))} with {counted(nuts_in(spot), 'nut')}" for spot in spots)
    return listed(told) or "no spot"


def _use(card: int) -> str:
    if cards.is_nut(card):
        return f"which brings {counted(cards.worth(card), 'nut')}"
    if cards.is_spot(card):
        return f"which holds {cards.capacity(card)} nuts"
    if card in (cards.GUARDIAN, cards.SECOND_DEFENSE, cards.SHIELD):
        return "to protect your nuts"
    return "for a better target"


def _card(card: int) -> str:
    return printed(CARDS[card])


def _named(yard: Yard, move: int) -> str:
    action, detail = action_of(move), detail_of(move)
    if action == codes.HIDE_NUT:
        return f"hiding a nut in your {nth(detail)} spot"
    if action == codes.DROP_NUTS:
        return "hiding no more"
    card = f"your {_card(card_used(move))}"
    if action == codes.ATTACK:
        spot = yard.spot(target_of(move), detail)
        return f"playing {card} on a rival's {nuts_in(spot)}-nut {_card(card_of(spot))}"
    if action == codes.OFFER_TRADE:
        return f"trading away your {_card(detail)}"
    if action == codes.DEFEND:
        return f"posting {card} at your {nth(detail)} spot"
    verbs = {codes.DISCARD: "discarding", codes.LAY_SPOT: "laying"}
    return f"{verbs.get(action, 'playing')} {card}"
