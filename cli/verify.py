"""`drey verify`: audits histories, with no server and no Redis."""

from collections import Counter
from contextlib import closing
from functools import partial
from typing import get_args

import click
import msgspec

from drey.audit.batch import Place, each_history
from drey.audit.checks.forks import Heads
from drey.audit.reading.kept import (
    Receipt,
    parse_key,
    read_keys,
    read_proofs,
    read_receipts,
    read_seen,
)
from drey.audit.reading.sources import STDIN, expanded
from drey.audit.replay.wording import explained
from drey.audit.report import GRAVEST_FIRST, Deal, Fault, Report, Verdict
from drey.audit.verification import Checks, judge
from drey.cli.cores import cores, jobs_option
from drey.cli.printing import BadInput, inert_json, say
from drey.cli.verdicts import bots_option, exit_by, given, key_option, keys_given, long_run, styled
from drey.domain.voice import counted
from drey.domain.words.lines import inert


@click.command("verify")
@click.argument("sources", metavar="FILE_OR_URL...", nargs=-1, required=True)
@key_option
@click.option(
    "--receipt",
    "receipts",
    metavar="VERSION:HASH",
    multiple=True,
    help="A deal receipt's file, a saved view, or a version and head seen in play. Repeatable.",
)
@click.option(
    "--seen",
    metavar="FILE",
    multiple=True,
    help="Filtered events that a player saved, which the history must agree with. Repeatable.",
)
@click.option("--seat", type=click.IntRange(0), help="The seat whose view --seen must be.")
@click.option(
    "--proof",
    "proofs",
    metavar="FILE",
    multiple=True,
    help="A file or link of /v1/tables/ID/proof, to show the table in the ledger. Repeatable.",
)
@click.option(
    "--player-key",
    "player_keys",
    metavar="K",
    multiple=True,
    help="A public key with which a seat must have signed its moves. Repeatable.",
)
@bots_option
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each history.")
@click.option("--quiet", "-q", is_flag=True, help="Leave out the histories that are sound.")
@jobs_option
def verify_command(
    sources: tuple[str, ...],
    keys: tuple[str, ...],
    receipts: tuple[str, ...],
    seen: tuple[str, ...],
    seat: int | None,
    proofs: tuple[str, ...],
    player_keys: tuple[str, ...],
    bots: bool,
    as_json: bool,
    quiet: bool,
    jobs: int | None,
) -> None:
    """Prove that nobody cheated, from history files alone.

    Takes files, folders, links to tables, and - for standard input.

    \b
    Exit 0: every history is sound.
         1: a check failed.
         2: some input was unreadable, or the usage was wrong.
         3: nothing failed, but a deal receipt, --bots, --proof or --player-key
            could not prove all.
    """
    if [*sources, *seen, *keys, *receipts, *proofs, *player_keys].count(STDIN) > 1:
        raise BadInput("standard input can be read only once")
    if seat is not None and not seen:
        raise BadInput("--seat says whose events --seen holds, so it needs --seen")
    checks = Checks(
        keys=keys_given(keys),
        receipts=given("--receipt", receipts, read_receipts, Receipt.parse),
        seen=tuple(sorted(given("--seen", seen, read_seen))),
        seat=seat,
        bots=bots,
        proofs=given("--proof", proofs, read_proofs, route="proof"),
        player_keys=given("--player-key", player_keys, read_keys, parse_key),
    )
    count = sum(1 for _ in expanded(sources))
    jobs = min(jobs or cores(), count)
    tally: Counter[Verdict] = Counter()
    deals: Counter[Deal] = Counter()
    repeats = 0

    def on_bot_move(done: int, total: int) -> None:
        progress.show(done, total, f"bot moves of history {tally.total() + repeats + 1:,}")

    work = partial(judge, checks=checks, on_bot_move=on_bot_move if jobs == 1 else None)
    with long_run() as progress, closing(Heads()) as heads:
        for place, found in each_history(work, expanded(sources), count, jobs, slow=bots):
            alone = Report.of(found) if isinstance(found, Fault) else found
            report, same_as = heads.compared(str(place), alone)
            if same_as:
                repeats += 1
            else:
                tally[report.verdict] += 1
                deals[report.deal] += report.table is not None
            if not (quiet and report.verdict == "sound"):
                progress.clear()
                say((_as_json if as_json else _as_text)(place, report, same_as))
            count += place.line is not None
            if count > 1:
                progress.show(tally.total() + repeats, count, "histories")
    if count > 1 and not as_json:
        say(_deals_summed_up(deals))
        say(_summed_up(tally, repeats))
    exit_by(tally)


def _deals_summed_up(deals: Counter[Deal]) -> str:
    return "Deals: " + ", ".join(f"{deals[each]:,} {each}" for each in get_args(Deal))


def _summed_up(tally: Counter[Verdict], repeats: int) -> str:
    verdicts = ", ".join(f"{tally[each]:,} {each}" for each in GRAVEST_FIRST if tally[each])
    repeated = f"; {repeats:,} repeated" if repeats else ""
    return f"{counted(tally.total(), 'history')}: {verdicts}{repeated}"


def _as_json(place: Place, report: Report, same_as: str | None) -> str:
    rare = {"line": place.line, "same_as": same_as}
    present = {name: value for name, value in rare.items() if value}
    return inert_json({"source": place.source, **present, **msgspec.structs.asdict(report)})


def _as_text(place: Place, report: Report, same_as: str | None) -> str:
    if same_as:
        return inert(f"REPEAT  {place}: the same history as {same_as}")
    return "\n  ".join([f"{styled(report.verdict)}  {inert(str(place))}", *explained(report)])
