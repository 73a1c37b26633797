"""Logs as one JSON object a line, on standard error."""

import json
import logging
from datetime import UTC, datetime

import click

from drey.cli.settings import setting

_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message"}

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
            line["exception"] = self.formatException(record.exc_info)
        # All in ASCII, so that nothing that a user sent can forge a line or steer a terminal.
        return json.dumps(line, default=str).replace("\x7f", "\\u007f")


def start_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("drey").setLevel(level.upper())
