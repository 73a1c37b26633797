"""`drey worker`: one more bot worker, on any machine."""

from pathlib import Path
from typing import Any

import click

from drey.cli.collector import calm_the_collector
from drey.cli.key_file import KEY_NAME, data_dir_option, key_file_option, read_key
from drey.cli.logs import log_level_option, start_logging
from drey.cli.settings import settings_from, settings_of
from drey.cli.startup import check_store, faults_as_lines, speed_of_bots, tell
from drey.domain.record.signing import ServerKey
from drey.store.settings import StoreSettings
from drey.workers.run import run_worker


@click.command("worker")
@data_dir_option("Without --key-file: the folder that holds the server key.")
@key_file_option
@log_level_option
@settings_of(StoreSettings)
@faults_as_lines()
def worker_command(data_dir: Path, key_file: Path | None, log_level: str, **flags: Any) -> None:
    """Play bots' turns and keep clocks for the tables in a Redis."""
    store = settings_from(StoreSettings, flags)
    if store.redis_url is None:
        raise click.UsageError("a worker needs --redis-url; `drey serve` prints its own")
    key = read_key(key_file or data_dir / KEY_NAME)
    start_logging(log_level)
    check_store(store, key, workers=True)
    tell(f"One bot worker; {speed_of_bots()}. Ctrl-C stops it.")
    work(store, key)


def work(store: StoreSettings, key: ServerKey) -> None:
    calm_the_collector()
    run_worker(store, key)
