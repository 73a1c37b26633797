"""Hide Your Nuts in words."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import UNSET, UnsetType

from drey.domain.games.nuts import cards, facts, moves
from drey.domain.games.nuts.names import NUMBERS, Card, printed, spelled
from drey.domain.games.nuts.options import NutsOptions
from drey.domain.games.nuts.state import HidingSpot, NutsState, PendingAttack
from drey.domain.games.words import Words
from drey.domain.shapes import Fact, Move
from drey.domain.voice import a, counted, listed, nth

_LESSONS = {
    "play": "Nuts come from nut cards, and count once they are in a hiding spot. Play up to five "
    "cards. A discard ends your turn.",
    "place": "Nuts are hidden one at a time. A new spot from your hand comes down with a nut in "
    "it, and counts as a play.",
    "answer": "Only a Hard Shell Shield stops an action card. You are asked whether or not you "
    "hold one, so that nobody can tell.",
}


class NutsWords(Words[NutsOptions, NutsState]):
    def deed(self, move: Move) -> str:
        match move:
            case moves.PlayNutCard(card):
                return f"play {_one(card)} for {counted(cards.worth(NUMBERS[card]), 'nut')}"
            case moves.HideNut(spot):
                return f"hide a nut in the {nth(spot)} spot"
            case moves.LaySpot(card):
                return f"lay {_one(card)} with a nut in it"
            case moves.DropNuts():
                return "hide no more"
            case moves.DefendSpot(card, spot):
                return f"post {_one(card)} at the {nth(spot)} spot"
            case moves.AttackSpot(card, target, spot):
                return f"play {_one(card)} on {self.voice.whose(target)} {nth(spot)} spot"
            case moves.Trade(target, give) | moves.SeenTrade(target, give):
                offer = "" if give is UNSET else f", to give {_one(give)}"
                return f"play Trade Cards on {self.voice.whom(target)}{offer}"
            case moves.PlayWeather(card):
                return f"unleash the {printed(card)}"
            case moves.Shield():
                return "block it with a Hard Shell Shield"
            case moves.Allow():
                return "let it happen"
            case moves.Discard(card):
                return f"discard {_one(card)}"
        raise NotImplementedError(move)

    def sentence(self, fact: Fact) -> str:
        voice = self.voice
        match fact:
            case facts.CardsDealt(seat, count, hand):
                return voice.does(seat, f"are dealt {_some(count, hand)}")
            case facts.CardsDrawn(seat, count, hand):
                return voice.does(seat, f"draw {_some(count, hand)}")
            case facts.CardsTraded(seat, target, given, taken):
                if given is UNSET or taken is UNSET:
                    return voice.does(seat, f"swap a card with {voice.whom(target)}")
                return voice.does(
                    seat, f"give {voice.whom(target)} {_one(given)} for {_one(taken)}"
                )
            case facts.NutLost(seat, _, spot, stolen):
                fate = "stolen" if stolen else "cracked"
                return f"A nut in {voice.whose(seat)} {printed(spot)} is {fate}."
            case facts.DefenseLost(seat, _, spot, card):
                return voice.does(seat, f"lose the {printed(card)} of {_one(spot)}")
            case facts.SpotLost(seat, _, spot, 0):
                return voice.does(seat, f"lose the empty {printed(spot)}")
            case facts.SpotLost(seat, _, spot, nuts):
                return voice.does(seat, f"lose {_one(spot)} with {counted(nuts, 'nut')}")
            case facts.NutsDropped(seat, nuts):
                return voice.does(seat, f"put {counted(nuts, 'nut')} back")
        raise NotImplementedError(fact)

    def board(self, state: NutsState) -> list[str]:
        top = f", {printed(state.discard_pile[-1])} on top" if state.discard_pile else ""
        lines = [
            f"Turn {state.turn}, goal {state.goal}. {self._going_on(state)}",
            f"Draw pile {state.draw_pile}, discards {len(state.discard_pile)}{top}",
        ]
        for player in state.players:
            has = f"{counted(player.nuts, 'nut')}, {counted(player.hand_size, 'card')}"
            lines.append(f"{self.voice.label(player.seat)}: {has}")
            lines += map(_drawn, player.spots)
            if player.hand:
                lines.append(f"  Hand: {spelled(player.hand)}")
        return lines

    def goal(self, state: NutsState | None) -> str:
        goal = self.options.goal_for(len(self.voice.names))
        return f"End a turn with {counted(goal, 'nut')} hidden."

    def prompt(self, state: NutsState, legal: Sequence[Move]) -> str:
        kinds = {type(move) for move in legal}
        if state.attack:
            if moves.Shield in kinds:
                return f"{self._threat(state.attack)} Block it with your shield?"
            return f"{self._threat(state.attack)} You have no shield, though only you know that."
        if state.loose_nuts:
            left = counted(state.loose_nuts.nuts, "nut")
            ways = {moves.HideNut: "one of your spots", moves.LaySpot: "a new spot from your hand"}
            if offered := [way for kind, way in ways.items() if kind in kinds]:
                return f"{left} to hide. Pick {', or '.join(offered)}."
            return f"There is no room for {left}."
        if kinds == {moves.Discard}:
            return "No card can be played. Discard one to end your turn."
        return "Play a card, or discard one to end your turn."

    def lesson(self, state: NutsState) -> str:
        return _LESSONS[state.phase]

    def within_reach(self, state: NutsState) -> Iterator[Move]:
        if state.phase == "answer":
            return
        own = state.players[state.active]
        rivals = [player for player in state.players if player is not own]
        yield from (moves.HideNut(spot.spot) for spot in own.spots)
        card: Any  # Which of the narrower kinds of card it is follows from its number.
        for card in dict.fromkeys(own.hand or ()):
            number = NUMBERS[card]
            if cards.is_spot(number):
                yield moves.LaySpot(card)
            elif cards.is_nut(number):
                yield moves.PlayNutCard(card)
            elif cards.is_weather(number):
                yield moves.PlayWeather(card)
            elif number == cards.SHIELD:
                yield moves.Shield()
            elif number == cards.TRADE:
                gift = next((other for other in own.hand or () if other != card), card)
                yield from (moves.Trade(rival.seat, gift) for rival in rivals)
            elif number in (cards.GUARDIAN, cards.SECOND_DEFENSE):
                yield from (moves.DefendSpot(card, spot) for spot in range(len(own.spots) or 1))
            else:
                aims = [(rival.seat, spot.spot) for rival in rivals for spot in rival.spots]
                yield from (moves.AttackSpot(card, *aim) for aim in aims or [(rivals[0].seat, 0)])

    def _going_on(self, state: NutsState) -> str:
        if state.phase in ("shuffle", "over"):
            return "Shuffling." if state.phase == "shuffle" else "The game is over."
        if state.attack:
            return self._threat(state.attack)
        left = f"{counted(state.plays_left, 'play')} left"
        if state.loose_nuts:
            left = f"{counted(state.loose_nuts.nuts, 'nut')} to hide, and {left}"
        return self.voice.does(state.active, f"have {left}")

    def _threat(self, attack: PendingAttack) -> str:
        voice, target = self.voice, attack.target
        if attack.spot is None:
            aim = voice.whom(target)
        else:
            aim = f"{voice.whose(target)} {nth(attack.spot)} spot"
        return voice.does(attack.attacker, f"play {_one(attack.card)} on {aim}")


def _one(card: Card) -> str:
    return printed(card) if card == "trade_cards" else a(printed(card))


def _some(count: int, hand: list[Card] | UnsetType) -> str:
    return counted(count, "card") if hand is UNSET else listed(map(_one, hand))


def _drawn(spot: HidingSpot) -> str:
    defenses = ", Guardian" * spot.guardian + " and Second Defense" * spot.second_defense
    return f"  {nth(spot.spot)} spot: {printed(spot.card)} {spot.nuts}/{spot.capacity}{defenses}"
