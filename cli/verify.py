"""`drey verify`: audits histories, with no server and no Redis."""

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor
from typing import TypeVar

import click
import msgspec

from drey.audit.batch import audit_all
from drey.audit.checks.evidence import Receipt, Saved, parse_key, read_seen
from drey.audit.reading.sources import STDIN, expanded, read_source
from drey.audit.report import Report, Verdict
from drey.audit.telling.terminal import inert, inert_json
from drey.audit.telling.wording import explained
from drey.audit.verification import Checks
from drey.cli.cores import cores
from drey.cli.printing import BadInput, Progress, say

T = TypeVar("T")

# Gravest first: of several histories, the first verdict here that any has gives the exit code.
_EXIT_CODES: dict[Verdict, int] = {"failed": 1, "unreadable": 2, "unproven": 3, "sound": 0}
# The shell's own code. Click would give 1, which here says that somebody cheated.
_INTERRUPTED = 130
_COLOURS = {"failed": "red", "unreadable": "red", "unproven": "yellow", "sound": "green"}


@click.command("verify")
@click.argument("sources", metavar="FILE_OR_URL...", nargs=-1, required=True)
@click.option(
    "--key",
    "keys",
    metavar="K",
    multiple=True,
    help="A public key that may have signed, from GET /v1/keys. Repeatable.",
)
@click.option(
    "--receipt",
    "receipts",
    metavar="VERSION:HASH",
    multiple=True,
    help="A version and head seen during play, which must be in the history. Repeatable.",
)
@click.option(
    "--seen",
    metavar="FILE",
    multiple=True,
    help="Filtered events that a player saved, which the history must agree with. Repeatable.",
)
@click.option("--seat", type=click.IntRange(0), help="The seat whose view --seen must be.")
@click.option("--bots", is_flag=True, help="Recompute each bot move from what its seat saw.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each history.")
@click.option("--quiet", "-q", is_flag=True, help="Leave out the histories that are sound.")
@click.option("--jobs", type=click.IntRange(1, 256), help="Processes.  [default: one a core]")
def verify_command(
    sources: tuple[str, ...],
    keys: tuple[str, ...],
    receipts: tuple[str, ...],
    seen: tuple[str, ...],
    seat: int | None,
    bots: bool,
    as_json: bool,
    quiet: bool,
    jobs: int | None,
) -> None:
    """Prove that nobody cheated, from history files alone.

    Takes files, folders, URLs, and - for standard input.

    \b
    Exit 0: every history is sound.
         1: a check failed.
         2: some input was unreadable, or the usage was wrong.
         3: nothing failed, but --bots could not prove every bot move.
    """
    if [*sources, *seen].count(STDIN) > 1:
        raise BadInput("standard input can be read only once")
    if seat is not None and not seen:
        raise BadInput("--seat says whose events --seen holds, so it needs --seen")
    checks = Checks(
        keys=tuple(_parsed("--key", keys, parse_key)),
        receipts=tuple(_parsed("--receipt", receipts, Receipt.parse)),
        seen=tuple(sorted(each for file in _parsed("--seen", seen, _saved) for each in file)),
        seat=seat,
        bots=bots,
    )
    count = sum(1 for _ in expanded(sources))
    progress = Progress()
    tally: Counter[Verdict] = Counter()

    def on_bot_move(done: int, total: int) -> None:
        progress.show(done, total, f"bot moves of history {tally.total() + 1:,}")

    try:
        for source, report in audit_all(
            expanded(sources), count, checks, jobs or cores(), on_bot_move
        ):
            tally[report.verdict] += 1
            if not (quiet and report.verdict == "sound"):
                progress.clear()
                say(_as_json(source, report) if as_json else _as_text(source, report))
            if count > 1:
                progress.show(tally.total(), count, "histories")
    except BrokenExecutor as error:
        raise BadInput(f"a process died after {tally.total():,} of {count:,} histories") from error
    except KeyboardInterrupt:
        raise SystemExit(_INTERRUPTED) from None
    finally:
        progress.clear()
    if count > 1 and not as_json:
        verdicts = ", ".join(f"{tally[each]:,} {each}" for each in _EXIT_CODES if tally[each])
        say(f"{tally.total():,} histories: {verdicts}")
    raise SystemExit(next(code for verdict, code in _EXIT_CODES.items() if tally[verdict]))


def _parsed(flag: str, values: Sequence[str], parse: Callable[[str], T]) -> list[T]:
    parsed = []
    for value in values:
        try:
            parsed.append(parse(value))
        except ValueError as error:
            raise BadInput(f"{flag} {value[:200]}: {error}") from error
    return parsed


def _saved(source: str) -> list[Saved]:
    return read_seen(read_source(source))


def _as_json(source: str, report: Report) -> str:
    return inert_json({"source": source, **msgspec.structs.asdict(report)})


def _as_text(source: str, report: Report) -> str:
    verdict = click.style(report.verdict.upper(), fg=_COLOURS[report.verdict], bold=True)
    name = "standard input" if source == STDIN else inert(source)
    return "\n  ".join([f"{verdict}  {name}", *explained(report)])
