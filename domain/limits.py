"""How much one table takes, and what counts as text."""

import re

from drey.domain.refusals import Cause, Refusal

NAME_LENGTH = 64
CHAT_LENGTH = 1000
ENTROPY_LENGTH = 256
CHATS = 5000
CHATS_AFTER_THE_END = 200
PRACTICE_PLIES = 2000
"""How far into a game a practice table may begin, since its whole past is written at once."""
SEAT_CHANGES = 500
REMATCHES = 20
"""How many of one table may be asked for, each after the last was called off."""
TURN_SECONDS = 30 * 24 * 3600
RATED_TURN_SECONDS = 24 * 3600
SOLO_RATED_TURN_SECONDS = 3600
"""The longest turns at a rated table, and at one against bots alone, so that no loss is put off."""
CUT_STEP_MILLIS = 4500
"""Both steps together, with a worker's delay, hold a table up for less than ten seconds."""
TIMEOUTS_BEFORE_HANDOVER = 3
CALLED_CLOCK_SECONDS = 30
"""The shortest clock that one seat may call on another."""
USUAL_CALLED_CLOCK_SECONDS = 120
HOST_SILENCE_SECONDS = 300
"""How long those at a listed table wait for a silent host before they may start it."""

_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def check_text(field: str, text: str, most: int) -> None:
    """Takes any language and emoji, but no control character and no lone surrogate."""
    if not 1 <= len(text) <= most:
        detail = f"`{field}` takes 1 to {most} characters, not {len(text)}"
        raise Refusal(Cause.INVALID_TEXT, detail)
    if found := _NOT_TEXT.search(text):
        what = "lone surrogate" if found[0] >= "\ud800" else "control character"
        raise Refusal(Cause.INVALID_TEXT, f"`{field}` holds the {what} U+{ord(found[0]):04X}")
