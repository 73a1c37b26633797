"""What the cards are called, and the other words of the game's moves, facts and state."""

from collections.abc import Iterable
from typing import Annotated, Literal, get_args

from msgspec import Meta

from drey.domain.games.nuts.cards import cards_in
from drey.domain.games.nuts.spots import MOST_SPOTS

MOST_SEATS = 10

SpotCard = Literal["nutsack", "hole", "bush"]
NutCard = Literal[
    "baby_nut", "shriveled_nut", "hairy_nut", "mustachio_nut", "tough_nut", "golden_nut"
]
DefenseCard = Literal["guardian_squirrel", "second_defense"]
AttackCard = Literal["nutcracker", "sneaky_chipmunk", "rotten_raccoon", "rabid_dog"]
WeatherCard = Literal["tornado", "flood", "fire"]
Card = Literal[
    SpotCard,
    NutCard,
    DefenseCard,
    "hard_shell_shield",
    "nutcracker",
    "trade_cards",
    "sneaky_chipmunk",
    "rotten_raccoon",
    "rabid_dog",
    WeatherCard,
]

Place = Annotated[
    int,
    Meta(
        ge=0,
        lt=MOST_SPOTS,
        description="A spot's place in its owner's row, from 0. The row closes up after a loss.",
    ),
]
Target = Annotated[int, Meta(ge=0, lt=MOST_SEATS, description="The seat that is played against.")]

CARDS: tuple[Card, ...] = get_args(Card)
"""Each card's name, at the index of its number in `cards`."""
NUMBERS = {name: number for number, name in enumerate(CARDS)}


def named(hand: int) -> list[Card]:
    return [CARDS[card] for card in cards_in(hand)]


def printed(card: Card) -> str:
    return card.replace("_", " ").title()


def spelled(cards: Iterable[Card]) -> str:
    return ", ".join(map(printed, cards)) or "none"
