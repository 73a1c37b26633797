"""What the commands that give verdicts share: flags, long runs and exit codes."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from typing import NoReturn, TypeVar

import click

from drey.audit.reading.kept import (
    parse_key,
    read_keys,
)
from drey.audit.reading.links import is_url, without_login
from drey.audit.reading.sources import STDIN, read_source
from drey.audit.report import GRAVEST_FIRST, Verdict
from drey.cli.printing import BadInput, Progress

T = TypeVar("T")

_EXIT_CODES: dict[Verdict, int] = {"sound": 0, "failed": 1, "unreadable": 2, "unproven": 3}
_COLOURS = {"failed": "red", "unreadable": "red", "unproven": "yellow", "sound": "green"}

key_option = click.option(
    "--key",
    "keys",
    metavar="K",
    multiple=True,
    help="A public key that may have signed, or a file saved from GET /v1/keys. Repeatable.",
)
bots_option = click.option(
    "--bots", is_flag=True, help="Recompute each bot move from what its seat saw."
)


def exit_by(verdicts: Collection[Verdict]) -> NoReturn:
    raise SystemExit(next(_EXIT_CODES[each] for each in GRAVEST_FIRST if each in verdicts))


@contextmanager
def long_run() -> Iterator[Progress]:
    """One that is cut short gives no verdict."""
    progress = Progress()
    try:
        yield progress
    except BrokenExecutor as error:
        raise BadInput("one of the command's processes died") from error
    finally:
        progress.clear()


def keys_given(values: Sequence[str]) -> tuple[str, ...]:
    return given("--key", values, read_keys, parse_key)


def styled(verdict: Verdict) -> str:
    return click.style(verdict.upper(), fg=_COLOURS[verdict], bold=True)


def given(
    flag: str,
    values: Sequence[str],
    read: Callable[[bytes], list[T]],
    parse: Callable[[str], T] | None = None,
    route: str = "history",
) -> tuple[T, ...]:
    """Each value is a source to `read`, or else is the thing itself to `parse`."""
    found: list[T] = []
    for value in values:
        try:
            if parse is None or value == STDIN or is_url(value) or os.path.lexists(value):
                found += read(read_source(value, route))
            else:
                found.append(parse(value))
        except ValueError as error:
            raise BadInput(f"{flag} {without_login(value)[:200]}: {error}") from error
    return tuple(found)
