"""The English that all sentences are made with."""

import re
from collections.abc import Iterable

from drey.domain.terms import Names, Seat, Viewer

_IRREGULAR = {"are": "is", "have": "has"}
_ENDINGS = {1: "st", 2: "nd", 3: "rd"}


class Voice:
    """Speaks to one viewer, who is "you", of seats that go by `names`."""

    def __init__(self, names: Names, you: Viewer) -> None:
        self.names = names
        self.you = you

    def who(self, seat: Seat) -> str:
        return "You" if seat == self.you else self.names[seat]

    def whom(self, seat: Seat) -> str:
        return "you" if seat == self.you else self.names[seat]

    def whose(self, seat: Seat) -> str:
        return "your" if seat == self.you else f"{self.names[seat]}'s"

    def label(self, seat: Seat) -> str:
        """For a seat's line on a board."""
        return f"{self.names[seat]} (you)" if seat == self.you else self.names[seat]

    def does(self, seat: Seat, phrase: str) -> str:
        """From "lift a pile": "You lift a pile." or "Ann lifts a pile." """
        return f"{self.who(seat)} {phrase if seat == self.you else _third_person(phrase)}."


def _third_person(phrase: str) -> str:
    verb, space, rest = phrase.partition(" ")
    if verb in _IRREGULAR:
        verb = _IRREGULAR[verb]
    elif re.search("[^aeiou]y$", verb):
        verb = f"{verb[:-1]}ies"
    else:
        verb += "es" if verb.endswith(("s", "sh", "ch", "o")) else "s"
    return verb + space + rest


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def counted(count: int, thing: str) -> str:
    return f"1 {thing}" if count == 1 else f"{count:,} {re.sub('(?<=[^aeiou])y$', 'ie', thing)}s"


def a(thing: str) -> str:
    return f"{'an' if thing[:1].lower() in 'aeiou' else 'a'} {thing}"


def listed(items: Iterable[str], joint: str = "and") -> str:
    *most, last = [*items] or [""]
    return f"{', '.join(most)} {joint} {last}" if most else last


def nth(index: int) -> str:
    """People count from 1 what the API counts from 0: "1st" for 0."""
    number = index + 1
    return f"{number}{'th' if 10 < number % 100 < 14 else _ENDINGS.get(number % 10, 'th')}"
