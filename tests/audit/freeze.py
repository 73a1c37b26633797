"""Freezes a history of each game's format, rules and bots: `python -m tests.audit.freeze`.

It adds the files that are missing and never replaces one, since those stand for the histories that
people already hold.
"""

import gzip
import json
from pathlib import Path

import msgspec

from drey.audit import verify
from drey.audit.reading.history import read_history
from drey.audit.reading.sources import read_file
from drey.domain.catalog import GAMES
from drey.domain.record.codec import decode_events
from drey.domain.record.events import FORMAT_VERSION
from drey.domain.record.facts import Identity
from drey.domain.record.secret import Secret
from drey.domain.table import commands, practice
from drey.domain.table.evolve import fold
from drey.domain.table.local import LocalTable
from drey.domain.terms import HOST, LEVELS
from tests.audit.tables import DAWN, KEY, play_out, play_until, started, stir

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


def by_bots(game, version=None):
    version = version or GAMES[game].bot_version
    return FOLDER / "bots" / f"{game}-bots{version}.jsonl.gz"


def _played_by_bots(game):
    """A seat for each level, up to the master's fifth move, since those are slow to prove."""
    create = commands.Create(table=f"{game}-bots", game=game, seats=len(LEVELS))
    local = LocalTable(create, Secret.from_seed(1), KEY, DAWN)
    local.submit(commands.Start(HOST, first_seat=0, bot_levels=LEVELS))
    master = LEVELS.index("master")
    play_until(local, lambda table: table.is_over or table.movers.count(master) == 5, search=True)
    if not local.table.is_over:
        local.submit(commands.Abandon(HOST))
    return local


def _practised(game):
    """The sixth move of the game's frozen history is tried again, by a guest who then claims it."""
    name = next(name for name, frozen, _ in wanted() if frozen == game)
    events = [*decode_events(entry.text for entry in read_history(read_file(FOLDER / name)))]
    terms = practice.terms_from(source := fold(events), source.movers[5], 5, "Ann", "easy")
    terms = msgspec.structs.replace(terms, table="again", past=practice.steps_before(events, 5))
    local = LocalTable(terms, Secret.from_seed(2), KEY, DAWN)
    local.submit(commands.Claim(HOST, Identity("Ann", "person")))
    return play_out(local, search=True)


def outcome(path):
    """What the audit makes of a file, and what the fold does, which is how a server loads it."""
    report = verify(path, keys=KEY.public_key)
    table = fold(decode_events(entry.text for entry in read_history(read_file(path))))
    return {
        "fault": report.fault and str(report.fault),
        "head": report.table and report.table.head,
        "moves": table.ply,
        "scores": [table.position.score(seat) for seat in range(table.terms.seats)],
    }


def outcomes():
    return {path.name: outcome(path) for path in sorted(FOLDER.glob("*.gz"))}


def main():
    for game in GAMES:
        if not (path := by_bots(game)).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(gzip.compress(_played_by_bots(game).history(), mtime=0))
            print("froze", path.name)
    known = json.loads(OUTCOMES.read_text()) if OUTCOMES.exists() else {}
    for name, game, options in wanted():
        path = FOLDER / name
        if not path.exists():
            local = play_out(stir(started(game, options=options), search=True), search=True)
            path.write_bytes(gzip.compress(local.history(), mtime=0))
            known[name] = outcome(path)
            print("froze", name)
    if not (path := FOLDER / f"truffles-format{FORMAT_VERSION}-practice.jsonl.gz").exists():
        path.write_bytes(gzip.compress(_practised("truffles").history(), mtime=0))
        known[path.name] = outcome(path)
        print("froze", path.name)
    OUTCOMES.write_text(json.dumps(known, indent=2, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
