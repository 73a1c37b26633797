"""The French deck, whose cards are written like "Q♠" and "10♥"."""

from collections.abc import Iterable

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS = ("♣", "♦", "♠", "♥")

_RANK_OF = {name + suit: rank for rank, name in enumerate(RANKS, 2) for suit in SUITS}


def deck(ranks: Iterable[str] = RANKS, suits: Iterable[str] = SUITS) -> list[str]:
    """Suit by suit, each from its lowest rank up."""
    names = list(ranks)
    return [name + suit for suit in suits for name in names]


def rank(card: str) -> int:
    """From 2 to 14, which is the ace."""
    return _RANK_OF[card]


def suit(card: str) -> str:
    return card[-1]
