"""`drey export`, `import`, `archive` and `reindex`."""

import os
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import click

from drey.audit import first_fault
from drey.cli.connecting import connected, store_flags
from drey.cli.printing import BadInput, Progress, say
from drey.domain.voice import counted
from drey.domain.words.lines import inert
from drey.store import clock
from drey.store.backup.archiving import Archiver
from drey.store.backup.export import export
from drey.store.backup.file import BackupReader, NotABackup
from drey.store.backup.reindex import reindex
from drey.store.backup.restore import restore
from drey.store.backup.tally import Tally
from drey.store.backup.verifying import verify
from drey.store.store import Store

_DAY = 86_400_000


@click.command("export")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@store_flags
def export_command(file: Path, force: bool, **flags: Any) -> None:
    """Back up every table, archived or not, every player and tournament, and the ledger to FILE.

    With the server key, which is not in it, FILE is all that a restore needs. It holds the secrets
    of tables in play.
    """
    if os.path.lexists(file) and not (force and file.is_file()):
        advice = "--force replaces it" if file.is_file() else "it is not a plain file"
        raise BadInput(f"{file} exists, and {advice}")
    _run(flags, file, lambda store, tally: export(store, file, first_fault, tally))


@click.command("import")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--skip-unsound", is_flag=True, help="Go on without whatever does not verify.")
@click.option(
    "--replace-damaged",
    is_flag=True,
    help="Where a stream is damaged in what came after the backup, go back to the backup's copy.",
)
@store_flags
def import_command(file: Path, skip_unsound: bool, replace_damaged: bool, **flags: Any) -> None:
    """Verify the backup in FILE, and then restore what it holds.

    It mends what is damaged, can be run again, and never overwrites a different history.
    """

    async def verify_and_restore(store: Store, tally: Tally) -> None:
        with file.open("rb") as opened:
            backup = BackupReader(opened)
            unsound = verify(store, backup, first_fault, tally)
            if tally.faults and not skip_unsound:
                tally.faults.append("nothing was imported; --skip-unsound restores the others")
            else:
                await restore(store, backup, unsound, tally, replace_damaged=replace_damaged)
        if tally.reopened and store.archive.given is None:
            tally.warnings.append(
                f"the tables that had not ended when the backup was made ({tally.reopened:,}) are "
                "open again, though some may have ended since. If you have a later archive that "
                "this server lacks, empty its Redis and import with --archive-dir"
            )

    _run(flags, file, verify_and_restore)


@click.command("archive")
@click.option(
    "--older-than",
    type=click.IntRange(0),
    default=0,
    show_default=True,
    metavar="DAYS",
    help="Only tables that ended at least this many days ago.",
)
@store_flags
def archive_command(older_than: int, **flags: Any) -> None:
    """Move ended tables, and the ledger's full tiles, out of Redis to files in the archive.

    `drey serve` does this by itself if it has an archive. The folder is remembered, and servers go
    on serving what is in it.
    """

    async def archive(store: Store, tally: Tally) -> None:
        if not (await store.archive.all()).folders:
            raise BadInput("--archive-dir is needed once: a folder that all servers can read")
        await Archiver(store).move_all(clock.now() - older_than * _DAY, tally)

    _run(flags, flags["archive_dir"] or "the archive", archive)


@click.command("reindex")
@store_flags
def reindex_command(**flags: Any) -> None:
    """Check every stream and the ledger, and rebuild all that derives from them."""
    _run(flags, "the archive", reindex)


def _run(
    flags: dict[str, Any], path: Path | str, work: Callable[[Store, Tally], Awaitable[None]]
) -> None:
    progress = Progress()
    tally = Tally(progress.show)
    try:
        connected(flags, lambda store: work(store, tally))
    except NotABackup as error:
        raise BadInput(f"{path} is not a whole backup: {error}") from None
    except OSError as error:
        raise BadInput(f"cannot use {path}: {error.strerror or error}") from None
    finally:
        progress.clear()
    for warning in tally.warnings:
        click.echo(inert(f"Warning: {warning}"), err=True)
    for fault in tally.faults:
        click.echo(inert(fault), err=True)
    counts = [f"{counted(n, kind)} {end}" for (kind, end), n in tally.counts.items()]
    if counts or not tally.faults:
        say(f"{', '.join(counts) or 'There are no tables'}.")
    if tally.faults:
        raise SystemExit(1)
