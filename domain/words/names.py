"""The one name that each seat goes by: its own, made visible and unlike any other."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Sequence
from functools import lru_cache

from drey.domain.terms import Seat
from drey.domain.voice import nth
from drey.domain.words.lines import inert

_NAMELESS = "Nameless"
_UNSEEN = {"Cc", "Cf", "Mn", "Zs", "Zl", "Zp"}
# Letters and signs that are drawn as nothing: the Hangul fillers and the blank of Braille.
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800"
# Cyrillic, Greek and digits, in lower case, as the Latin letters that they can pass for.
_AS_LATIN = str.maketrans(
    "авекмнорстухѕјԁԛԝһ" + "αβεζηκμνορτυχ" + "0" + "1iіιıӏ|",
    "abekmhopctyxsjdqwh" + "abezhkmnoptyx" + "o" + "lllllll",
)
# As outlines: a bot's name, what sentences call others, and a name that is already told apart.
_MISLEADING = re.compile(r"bot[lo\d]*|you|nobody|thehost|.*\((you|@.*|[lo\d]+(st|nd|rd|th)seat)\)")


def seat_names(given: Sequence[str | None], bots: Container[Seat]) -> list[str]:
    """From the names as they were given, and None for a free seat. `bots` were never a person's."""
    alike = Counter(_outline(name) for name in given if name is not None)

    def called(seat: Seat, name: str | None) -> str:
        if name is None:
            return f"The {nth(seat)} seat"
        if seat in bots:
            return f"Bot {seat + (0 in bots)}"  # People count from 1.
        return name_at(seat, name, is_shared=alike[_outline(name)] > 1)

    return [called(seat, name) for seat, name in enumerate(given)]


def name_at(seat: Seat, given: str, *, is_shared: bool = False) -> str:
    """A person's name, with their seat beside it if it could be taken for somebody else's."""
    outline = _outline(given)
    name = " ".join(inert(given).split()) if outline else _NAMELESS
    if is_shared or not outline or _MISLEADING.fullmatch(outline):
        return f"{name} ({nth(seat)} seat)"
    return name


def with_handle(name: str, handle: str) -> str:
    """A player who sits under another name cannot pass for whoever has that one."""
    return name if name.partition(" (")[0].lower() == handle.lower() else f"{name} (@{handle})"


@lru_cache(maxsize=4096)
def _outline(name: str) -> str:
    """What is left to the eye, without case, accents, spaces and invisible characters."""
    signs = unicodedata.normalize("NFKD", name).casefold()
    seen = (s for s in signs if unicodedata.category(s) not in _UNSEEN and s not in _BLANKS)
    return "".join(seen).translate(_AS_LATIN)
