"""Freezes a history of each game's current format and rules: `python -m tests.audit.freeze`.

It adds the files that are missing and never replaces one, since those stand for the histories that
people already hold.
"""

import gzip
import json
from pathlib import Path

import msgspec

from drey.audit import verify
from drey.audit.reading import read_history
from drey.domain.catalog import GAMES
from drey.domain.codec import decode_event
from drey.domain.events import FORMAT_VERSION
from drey.domain.evolve import fold
from tests.audit.tables import KEY, play_out, started, stir

FOLDER = Path(__file__).parent / "frozen"
OUTCOMES = FOLDER / "outcomes.json"


def wanted():
    """A name and options for each game as it comes, and with all its switches thrown."""
    for game in GAMES.values():
        stem = f"{game.id}-format{FORMAT_VERSION}-rules{game.rules_version}"
        defaults = msgspec.structs.asdict(game.options_type())
        thrown = {name: not value for name, value in defaults.items() if isinstance(value, bool)}
        yield f"{stem}.jsonl.gz", game.id, {}
        if thrown:
            yield f"{stem}-variants.jsonl.gz", game.id, thrown


def outcome(path):
    """What the audit makes of a file, and what the fold does, which is how a server loads it."""
    report = verify(path, keys=KEY.public_key)
    table = fold(decode_event(entry.text) for entry in read_history(path.read_bytes()))
    return {
        "fault": report.fault and str(report.fault),
        "head": report.table and report.table.head,
        "moves": table.ply,
        "scores": [table.position.score(seat) for seat in range(table.terms.seats)],
    }


def outcomes():
    return {path.name: outcome(path) for path in sorted(FOLDER.glob("*.gz"))}


def main():
    FOLDER.mkdir(exist_ok=True)
    known = json.loads(OUTCOMES.read_text()) if OUTCOMES.exists() else {}
    for name, game, options in wanted():
        path = FOLDER / name
        if not path.exists():
            local = play_out(stir(started(game, options=options), search=True), search=True)
            path.write_bytes(gzip.compress(local.history(), mtime=0))
            known[name] = outcome(path)
            print("froze", name)
    OUTCOMES.write_text(json.dumps(known, indent=2, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
