"""What a game's `reasons` module can say of a move that another one beats."""

from typing import NamedTuple


class Reason(NamedTuple):
    """It is addressed to the seat that moved, and rests only on what that seat knew."""

    text: str
    is_plain: bool = False
    """Whether the rules alone show the mistake, so that it is told however little it cost."""
