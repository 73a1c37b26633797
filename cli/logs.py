"""Logs as one JSON object a line, on standard error."""

import json
import logging
import traceback
from datetime import UTC, datetime

import click

from drey.cli.settings import setting
from drey.store.errors import StoreError

_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message"}
_WORDED_FOR_OPERATORS = (StoreError, ConnectionError, ImportError)

log_level_option = setting(
    "log_level",
    type=click.Choice(["debug", "info", "warning", "error"]),
    default="info",
    help="The least severe of Drey's own log lines to print.",
)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": record.getMessage(),
            **{name: value for name, value in vars(record).items() if name not in _STANDARD_FIELDS},
        }
        if record.exc_info:
            line["exception"] = _trace(record.exc_info[1])
        # All in ASCII, so that nothing that a user sent can forge a line or steer a terminal.
        return json.dumps(line, default=str).replace("\x7f", "\\u007f")


def _trace(error: BaseException | None) -> list[str]:
    """Where it was raised, and then its causes. A message could name a card or a table."""
    lines = []
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        kind = type(error).__name__
        lines.append(f"{kind}: {error}" if isinstance(error, _WORDED_FOR_OPERATORS) else kind)
        frames = reversed(traceback.extract_tb(error.__traceback__))
        lines += (f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames)
        error = error.__cause__ or error.__context__
    return lines


def start_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("drey").setLevel(level.upper())
