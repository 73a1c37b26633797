"""Finding the author's line at which two runs that should be alike part."""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Any

from drey.domain.games.kit.piles import EVERYONE, Eyes
from drey.domain.games.kit.play import line_of
from drey.domain.games.kit.rules import Rules
from drey.domain.refusals import Refusal


def parting_line(
    rules: type[Rules], one: Callable[[], object], other: Callable[[], object], eyes: Eyes | None
) -> str:
    """With `eyes`, what the rules work out for any other seat may differ."""
    file = rules.play.__code__.co_filename
    first, second = _traced(one, file, eyes), _traced(other, file, eyes)
    for index, (mine, theirs) in enumerate(zip(first, second, strict=False)):
        if mine != theirs:
            return f"{Path(file).name}, line {first[max(index - 1, 0)][0]}"
    return line_of(rules, "play")


def _traced(run: Callable[[], object], file: str, eyes: Eyes | None) -> list[tuple[int, str]]:
    """Each line of the file that runs, with the variables as they were before it."""
    lines = []

    def trace(frame: FrameType, event: str, returned: Any) -> Any:
        if frame.f_code.co_filename != file:
            return None
        rules = frame.f_locals.get("self")
        if not isinstance(rules, Rules):
            return None
        if eyes is not None and rules._tabletop.eyes not in (EVERYONE, eyes):
            return None
        values = repr((frame.f_locals, vars(rules), returned if event == "return" else None))
        lines.append((frame.f_lineno, re.sub(" at 0x[0-9a-f]+", "", values)))
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        with suppress(Refusal):
            run()
    finally:
        sys.settrace(before)
    return lines
