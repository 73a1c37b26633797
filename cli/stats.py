"""`drey stats`: what a pile of histories shows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

import click

from drey.audit.batch import each_history
from drey.audit.checks.forks import Heads
from drey.audit.reading.sources import expanded
from drey.audit.report import Fault, Report, Verdict
from drey.audit.stats import csv_files
from drey.audit.stats.games import verified_game
from drey.audit.stats.results import Results
from drey.audit.stats.wording import stats_lines
from drey.cli.cores import cores, jobs_option
from drey.cli.printing import BadInput, inert_json, say
from drey.cli.verdicts import exit_by, long_run
from drey.domain.words.lines import inert

_CSV = click.Path(dir_okay=False, path_type=Path, resolve_path=True)


@click.command("stats")
@click.argument("sources", metavar="FILE_OR_FOLDER...", nargs=-1, required=True)
@click.option("--games", metavar="FILE.csv", type=_CSV, help="Write a row for each game.")
@click.option("--moves", metavar="FILE.csv", type=_CSV, help="Write a row for each move.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as one line of JSON.")
@jobs_option
def stats_command(
    sources: tuple[str, ...],
    games: Path | None,
    moves: Path | None,
    as_json: bool,
    jobs: int | None,
) -> None:
    """Tell who wins how often, and whether the shuffles look fair.

    Takes what verify takes, and verifies it. A history that is not sound is named and left out,
    and the exit code is then verify's.
    """
    wanted = [
        (path, columns, rows)
        for path, columns, rows in (
            (games, csv_files.GAME_COLUMNS, csv_files.game_rows),
            (moves, csv_files.MOVE_COLUMNS, csv_files.move_rows),
        )
        if path
    ]
    written = [path for path, _, _ in wanted]
    _require_own_files(written)

    def histories() -> Iterator[str]:
        return (source for source in expanded(sources) if not _is_among(source, written))

    count, work = sum(1 for _ in histories()), partial(verified_game, with_moves=moves is not None)
    results, tally, repeats = Results(), Counter[Verdict](), 0
    with long_run() as progress, closing(Heads()) as heads, _writing(), ExitStack() as files:
        writers = [
            (files.enter_context(csv_files.sheet(p, columns)), rows) for p, columns, rows in wanted
        ]
        for place, found in each_history(work, histories(), count, jobs or cores(), slow=False):
            alone, game = (Report.of(found), None) if isinstance(found, Fault) else found
            report, same_as = heads.compared(str(place), alone)
            repeats += bool(same_as)
            tally[report.verdict] += not same_as
            if report.fault:
                progress.clear()
                click.echo(inert(f"Left out: {place}: {report.fault}"), err=True)
            elif game and not same_as:
                results.add(game)
                for write, rows in () if game.summary.origin else writers:
                    write(rows(tally["sound"], game))
            count += place.line is not None
            progress.show(tally.total() + repeats, count, "histories")
        if not tally["sound"]:
            click.echo("There is no sound history to count, so nothing is written.", err=True)
            exit_by([*+tally, "unreadable"])
    stats = results.stats(tally.total() - tally["sound"], repeats)
    say(inert_json(stats) if as_json else "\n".join(stats_lines(stats)))
    exit_by(+tally)


def _require_own_files(paths: Sequence[Path]) -> None:
    if len(set(paths)) < len(paths):
        raise BadInput("--games and --moves need a file each")
    for path in paths:
        # A slip such as `--games *.jsonl` would otherwise cost a history.
        if path.exists() and path.suffix.lower() != ".csv":
            raise BadInput(f"{path} exists and is no .csv file, so it is not written over")


def _is_among(source: str, paths: Sequence[Path]) -> bool:
    """Tables that an earlier run wrote among the histories are not read as histories."""
    return source.lower().endswith(".csv") and Path(source).resolve() in paths


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        where = f" in {Path(error.filename).parent}" if error.filename else ""
        raise BadInput(f"cannot write the CSV{where}: {error.strerror}") from error
