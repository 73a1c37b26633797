"""The words that the whole project shares."""

from collections.abc import Sequence
from typing import Literal, get_args

Seat = int
"""Numbered from 0."""

Viewer = Seat | None
"""Whose eyes: a seat's, or with None a spectator's."""

Holder = int
"""Whoever holds a token, known by the version of the event that the token was issued with."""

HOST: Holder = 1

Millis = int
"""Milliseconds, since the Unix epoch where a moment is meant."""

Names = Sequence[str]
"""What to call each seat in a sentence."""

Level = Literal["easy", "medium", "hard", "master"]
LEVELS: tuple[Level, ...] = get_args(Level)
DEFAULT_LEVEL: Level = "medium"

CutStep = Literal["pledge", "reveal"]
Status = Literal["waiting", "playing", "finished", "abandoned"]
Controller = Literal["human", "bot", "empty"]
Author = Literal["human", "bot", "timeout", "replay"]
PlayerKind = Literal["person", "program"]
Ending = Literal["played_out", "host", "agreed", "idle", "resigned", "operator"]
