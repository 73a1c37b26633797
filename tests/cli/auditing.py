"""Running the auditor's commands."""

import json
import re

from click.testing import CliRunner

from drey.cli.main import main

OBEYED = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
"""What a terminal acts on, but for the ends of lines."""


def drey(*arguments, stdin=None):
    """In this process, and with escapes left in, as a terminal would get them."""
    return CliRunner().invoke(
        main, [*map(str, arguments)], input=stdin, color=True, catch_exceptions=False
    )


def saved(folder, content, name="game.jsonl"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def reports(run):
    return [json.loads(line) for line in run.stdout.splitlines()]
