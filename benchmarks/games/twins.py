"""An example game and OpenSpiel's, on the same deal and with their moves matched up."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pyspiel

import drey

EXAMPLES = Path(__file__).parents[2] / "examples" / "games"
_THEIR_SUITS = str.maketrans("♣♦♠♥", "CDSH")


class Twins(NamedTuple):
    match: drey.Match
    state: Any
    name_of: Callable[[dict[str, Any]], str]
    """What OpenSpiel calls one of our moves."""

    def their_moves(self) -> dict[str, int]:
        return {self.state.action_to_string(a): a for a in self.state.legal_actions()}

    def play(self, move: dict[str, Any]) -> None:
        self.state.apply_action(self.their_moves()[self.name_of(move)])
        self.match.play(move)


def load_examples() -> None:
    for name in ("kuhn.py:Kuhn", "liars_dice.py:LiarsDice", "oh_hell.py:OhHell"):
        drey.add_game(str(EXAMPLES / name))


def kuhn(seed: int) -> Twins:
    match = drey.Match("kuhn", 2, options={"hands": 1}, seed=seed, first_seat=0)
    state = pyspiel.load_game("kuhn_poker").new_initial_state()
    for (card,) in _hands(match, 2):
        state.apply_action("JQK".index(card[0]))
    return Twins(match, state, lambda move: "Bet" if move["type"] == "bet" else "Pass")


def liars_dice(seed: int) -> Twins:
    options = {"dice": 1 + seed % 5, "sudden_death": True}
    match = drey.Match("liars_dice", 2, options=options, seed=seed, first_seat=0)
    state = pyspiel.load_game("liars_dice", {"numdice": options["dice"]}).new_initial_state()
    for dice in _hands(match, 2):
        for die in dice:
            state.apply_action(die - 1)
    return Twins(match, state, lambda m: f"{m['count']}-{m['face']}" if "face" in m else "Liar")


def oh_hell(seed: int, seats: int | None = None, cards: int | None = None) -> Twins:
    seats, cards, first = seats or 3 + seed % 5, cards or 1 + seed % 7, seed // 35 % 3
    match = drey.Match("oh_hell", seats, options={"cards": cards}, seed=seed, first_seat=first)
    game = pyspiel.load_game("oh_hell", {"players": seats, "num_tricks_fixed": cards})
    state = game.new_initial_state()
    state.apply_action(cards)
    state.apply_action((first - 1) % seats)  # The dealer.
    piles = {pile["name"]: pile["faces"] for pile in match.view()["state"]["piles"]}
    dealt = [card for each in zip(*_hands(match, seats), strict=True) for card in each]
    twins = Twins(match, state, lambda m: _card(m["card"]) if "card" in m else str(m["tricks"]))
    for card in dealt + piles["trump card"]:
        state.apply_action(twins.their_moves()[_card(card)])
    return twins


def _card(card: str) -> str:
    return card[-1].translate(_THEIR_SUITS) + card[:-1].replace("10", "T")


def _hands(match: drey.Match, seats: int) -> Iterator[list[Any]]:
    for seat in range(seats):
        yield next(p["faces"] for p in match.view(seat)["state"]["piles"] if p["owner"] == seat)
