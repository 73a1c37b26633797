"""`drey audit` and `drey evidence`: a whole server by its ledger, and what that turns up."""

from pathlib import Path

import click

from drey.audit.reading.kept import read_checkpoints
from drey.audit.reading.links import is_url
from drey.audit.reading.sources import expanded, read_file
from drey.audit.report import Unreadable, Verdict
from drey.audit.server.evidence import is_proved, read_evidence
from drey.audit.server.findings import BadState
from drey.audit.server.run import AuditOptions, audit_server
from drey.audit.server.wording import evidence_lines, report_lines
from drey.cli.cores import cores, jobs_option
from drey.cli.printing import BadInput, inert_json, say
from drey.cli.verdicts import bots_option, exit_by, given, key_option, keys_given, long_run, styled
from drey.domain.words.lines import inert


@click.command("audit")
@click.argument("url")
@click.option(
    "--state",
    "folder",
    metavar="DIR",
    required=True,
    type=click.Path(path_type=Path),
    help="Where this server's audit is kept between runs, with its histories and any evidence.",
)
@key_option
@click.option(
    "--checkpoint",
    "checkpoints",
    metavar="FILE",
    multiple=True,
    help="Another auditor's checkpoint, or a player's proof, to be of the same ledger. Repeatable.",
)
@click.option(
    "--history",
    "histories",
    metavar="FILE_OR_FOLDER",
    multiple=True,
    help="Histories that players kept, listed or not, to be in the ledger. Repeatable.",
)
@bots_option
@click.option("--json", "as_json", is_flag=True, help="Print the report as one line of JSON.")
@jobs_option
def audit_command(
    url: str,
    folder: Path,
    keys: tuple[str, ...],
    checkpoints: tuple[str, ...],
    histories: tuple[str, ...],
    bots: bool,
    as_json: bool,
    jobs: int | None,
) -> None:
    """Audit a whole server, going on from the last run.

    Checks that its ledger only grew, verifies each new public history against the ledger, and
    works out every rating and tournament again. A run that is cut short loses nothing.

    \b
    Exit 0: all is sound.
         1: a check failed, in this run or for good in an earlier one.
         2: something could not be fetched or read, or the usage was wrong.
         3: nothing failed, but --bots could not prove every bot move.
    """
    if not is_url(url):
        raise BadInput("the server's address must begin with http:// or https://")
    options = AuditOptions(
        keys=keys_given(keys),
        checkpoints=given("--checkpoint", checkpoints, read_checkpoints, route="proof"),
        histories=expanded(histories),
        bots=bots,
        jobs=jobs or cores(),
    )
    with long_run() as progress:
        try:
            audit = audit_server(url, folder, options, progress.show)
        except BadState as error:
            raise BadInput(str(error)) from error
    if as_json:
        say(inert_json(audit))
    else:
        heading = f"{styled(audit.verdict)}  {inert(audit.server)}"
        say("\n  ".join([heading, *report_lines(audit, folder, bots=bots)]))
    exit_by([audit.verdict])


@click.command("evidence")
@click.argument(
    "paths", metavar="FILE_OR_FOLDER...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@key_option
def evidence_command(paths: tuple[Path, ...], keys: tuple[str, ...]) -> None:
    """Check the evidence that an audit saved, offline and with no trust in the auditor.

    \b
    Exit 1: the server's own signatures prove a fault.
         2: a file is no evidence, or does not show what it says.
         3: it agrees with all that is signed, but rests on the auditor's word too.
    """
    if not (trusted := keys_given(keys)):
        raise BadInput("--key is needed: the server's, from somebody other than the auditor")
    verdicts: set[Verdict] = set()
    for path in (file for each in paths for file in sorted(each.glob("*.json")) or [each]):
        try:
            evidence = read_evidence(read_file(path))
            proved = is_proved(evidence, trusted, path.parent)
        except Unreadable as error:
            verdict: Verdict = "unreadable"
            lines = [inert(str(error))]
        else:
            verdict = "failed" if proved else "unproven"
            lines = evidence_lines(evidence, proved=proved)
        verdicts.add(verdict)
        say("\n  ".join([f"{styled(verdict)}  {inert(str(path))}", *lines]))
    exit_by(verdicts)
