"""Games written out for people to read. To write them afresh, with today's bots choosing:

python -m tests.conformance.playthrough [GAME...]
"""

import hashlib
import sys
from pathlib import Path
from textwrap import indent

import msgspec

from drey.ai.bot import Bot
from drey.domain.catalog import GAMES
from drey.domain.record.codec import union_of
from drey.domain.words.narrator import Narrator
from tests.conformance.setups import setups_of

GOLDEN = Path(__file__).with_name("golden")
MOVE_MARK = "move "


def start(game):
    return setups_of(game)[0].start("golden")


def bot_moves(local, level="easy"):
    """Yields the moves that bots would make, for the caller to play."""
    bots = [Bot(seat) for seat in range(len(local.table.seats))]
    read = 0
    while (seat := local.table.to_move) is not None:
        for viewer, bot in enumerate(bots):
            for event in local.seen_by(viewer, after=read):
                bot.observe(event)
        read = local.table.version
        yield bots[seat].choose(level, local.secret.bot_seed(local.table.ply))


def moves_in(text, game):
    lines = [line for line in text.splitlines() if line.startswith(MOVE_MARK)]
    any_move = union_of(GAMES[game].move_types)
    return [msgspec.json.decode(line.removeprefix(MOVE_MARK), type=any_move) for line in lines]


def written(local, moves):
    parts = [_step(local, 0)]
    for move in moves:
        version = local.table.version
        local.play(move)
        parts += [f"{MOVE_MARK}{msgspec.json.encode(move).decode()}", _step(local, version)]
    return "\n".join(parts)


def _step(local, after):
    table = local.table
    lines, narrator = [], Narrator(table, None)
    for event in local.events[after:]:
        truth = narrator.sentence(event.data)
        lines.append(f"  {event.version}. {truth}")
        for seat, name in enumerate(table.names):
            if (seen := narrator.sentence(event.data.seen_by(seat))) != truth:
                lines.append(f"     {name} sees: {seen}")
    for seat, name in enumerate(table.names):
        view = local.view(seat)
        # The digest pins the JSON, of which the drawing is only a likeness.
        digest = hashlib.sha256(msgspec.json.encode([view.state, view.legal_moves])).hexdigest()
        lines.append(f"  View of {name}: {len(view.legal_moves)} legal moves, JSON {digest[:8]}")
        lines.append(indent(Narrator(table, seat).text(view).board, "    "))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    for game in sys.argv[1:] or GAMES:
        local = start(game)
        (GOLDEN / f"{game}.txt").write_text(written(local, bot_moves(local)), "utf-8")
