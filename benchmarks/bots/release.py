"""A master's CPU time beside an earlier release's: python -m benchmarks.bots.release PYTHON

PYTHON has that release installed and compiled. Each runs in a process of its own, and they take
turns in the same positions, where they must make the same moves.
"""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice

from benchmarks.bots.positions import turns
from drey.domain.build import IS_COMPILED
from drey.domain.catalog import GAMES
from drey.domain.table.local import LocalTable

MOVES = 16
TABLES = [(game.id, seats) for game in GAMES.values() for seats in (game.min_seats, game.max_seats)]
_ON_REQUEST = "--on-request"


def main(release: str) -> None:
    with ExitStack() as stack:
        ours, theirs = (stack.enter_context(_started(it)) for it in (sys.executable, release))
        print("| Game | Seats | Seconds a move | The release's | Ratio |\n|---|--:|--:|--:|--:|")
        for game, seats in TABLES:
            new = old = 0.0
            for _ in range(MOVES):
                (seconds, move), (released_seconds, released_move) = _ask(ours), _ask(theirs)
                if move != released_move:
                    sys.exit(f"In {game} it plays {move}, and the release {released_move}.")
                new, old = new + seconds / MOVES, old + released_seconds / MOVES
            print(f"| {game} | {seats} | {new:.3f} | {old:.3f} | {new / old:.2f} |", flush=True)


def _started(python: str) -> subprocess.Popen:
    command = [python, "-m", "benchmarks.bots.release", _ON_REQUEST]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def _ask(process: subprocess.Popen) -> tuple[float, str]:
    print(file=process.stdin, flush=True)
    seconds, _, move = process.stdout.readline().strip().partition(" ")
    if not move:
        sys.exit(f"{process.args[0]} gave no move.")
    return float(seconds), move


def _move_on_request() -> None:
    if not IS_COMPILED:
        sys.exit(f"The Drey of {sys.executable} is not compiled.")
    lines = (line for table in TABLES for line in islice(_timed_moves(*table), MOVES))
    for _request, line in zip(sys.stdin, lines, strict=False):
        print(line, flush=True)


def _timed_moves(game: str, seats: int) -> Iterator[str]:
    """At moments that are evenly spread over a game between greedy players."""
    rehearsal, local = (LocalTable.started(game, seats, seed="release") for _ in range(2))
    plies = sum(1 for _ in turns(rehearsal))
    chosen = [(2 * index + 1) * plies // (2 * MOVES) for index in range(MOVES)]
    for bot, seed in turns(local):
        for _ in range(chosen.count(local.table.ply)):
            began = time.process_time()
            move = bot.choose("master", seed)
            yield f"{time.process_time() - began} {bot.knowledge.game.code_of(move)}"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    _move_on_request() if sys.argv[1] == _ON_REQUEST else main(sys.argv[1])
