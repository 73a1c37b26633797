"""Output for the commands that print other people's files."""

import json
import sys
import time

import click
import msgspec

from drey.domain.words.lines import inert

_QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.1
_LOG_SECONDS = 5.0
_BAR_COLUMNS = 16
_CLEAR_LINE = "\r\x1b[K"


class BadInput(click.ClickException):
    exit_code = 2

    def __init__(self, message: str) -> None:
        super().__init__(inert(message))


def say(line: str) -> None:
    """Prints a line that is already inert, even where the output's encoding lacks its letters."""
    encoding = sys.stdout.encoding or "utf-8"
    try:
        click.echo(line.encode(encoding, "backslashreplace").decode(encoding))
    except BrokenPipeError:
        raise  # The reader has had enough, and the command ends quietly.
    except OSError as error:
        raise BadInput(f"cannot write the output: {error.strerror}") from error


def inert_json(value: object) -> str:
    """One line of JSON in printable ASCII, which reads back as the same value."""
    return json.dumps(msgspec.to_builtins(value), separators=(",", ":"))


class Progress:
    """On standard error, once a run proves long: a redrawn bar, or in a log a line at times."""

    def __init__(self) -> None:
        self._began = time.monotonic()
        self._on_terminal = sys.stderr.isatty()
        self._pause = _REDRAW_SECONDS if self._on_terminal else _LOG_SECONDS
        self._due = self._began + max(_QUIET_SECONDS, self._pause)
        self._drawn = False

    def show(self, done: int, total: int, what: str) -> None:
        now = time.monotonic()
        if now < self._due:
            return
        self._due = now + self._pause
        line = f"{done:,} of {total:,} {what}, {now - self._began:.0f} s so far"
        if self._on_terminal:
            filled = _BAR_COLUMNS * min(done, total) // max(total, 1)
            click.echo(f"{_CLEAR_LINE}[{'#' * filled:-<{_BAR_COLUMNS}}] {line}", err=True, nl=False)
            self._drawn = True
        else:
            click.echo(line, err=True)

    def clear(self) -> None:
        """Makes room for other output. The next `show` draws the line again at once."""
        if self._drawn:
            click.echo(_CLEAR_LINE, err=True, nl=False)
            self._drawn, self._due = False, 0.0
