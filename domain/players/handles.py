"""What a player may be called."""

import re

from drey.domain.refusals import Cause, Refusal
from drey.domain.terms import LEVELS

HANDLE_LENGTH = 24
HANDLE_PATTERN = rf"^[A-Za-z0-9][A-Za-z0-9_-]{{1,{HANDLE_LENGTH - 1}}}$"

# Digits and letters that pass for each other are one, and word breaks count for nothing.
_OUTLINE = str.maketrans("013457i", "oleastl", "_-")
_PLAYS = "|".join((*LEVELS, "greedy", "random")).translate(_OUTLINE)
_BUILT_IN = re.compile(rf"(drey)?(bot)?({_PLAYS})?(bot)?")


def handle_key(handle: str) -> str:
    """What all spellings of a handle share. Only ASCII is folded: the Kelvin sign is no `k`."""
    return handle.lower() if handle.isascii() else handle


def check_handle(handle: str) -> None:
    if not re.fullmatch(HANDLE_PATTERN, handle):
        detail = (
            f"`handle` takes 2 to {HANDLE_LENGTH} ASCII letters, digits, `_` and `-`, "
            "and begins with a letter or a digit"
        )
        raise Refusal(Cause.INVALID_HANDLE, detail)
    stems = handle, handle.rstrip("0123456789_-")
    if any(stem and _BUILT_IN.fullmatch(stem.lower().translate(_OUTLINE)) for stem in stems):
        raise Refusal(Cause.HANDLE_TAKEN, f"`{handle}` could be taken for a built-in bot")
