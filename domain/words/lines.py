"""Lines that hold other people's text, and are safe to print."""

import re
import textwrap
import unicodedata

COLUMNS = 60

# Controls, line breaks, whatever reorders text, and the surrogates of undecodable file names.
# Joiners stay, since emoji and several scripts need them.
_ACTIVE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def inert(text: str) -> str:
    """One line, with each character that a terminal would obey spelled as an escape."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text)


def folded(line: str) -> list[str]:
    """The line within `COLUMNS`, of which a wide character takes two."""
    lines, length = [line], COLUMNS
    while any(_columns(each) > COLUMNS for each in lines):
        lines = textwrap.wrap(line, length, subsequent_indent="    ", break_on_hyphens=False)
        length -= 5
    return lines


def _columns(line: str) -> int:
    if line.isascii():
        return len(line)
    return sum(2 if unicodedata.east_asian_width(sign) in "WF" else 1 for sign in line)
