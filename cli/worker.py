"""`drey worker`: a dispatcher and RQ workers, on any machine."""

import logging
import os
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Any, cast

import click

from drey.cli.collector import tune_garbage_collector
from drey.cli.key_file import KEY_NAME, data_dir_option, key_file_option, read_key
from drey.cli.logs import log_level_option, start_logging
from drey.cli.settings import setting, settings_from, settings_of
from drey.cli.startup import check_store, fault_of_store, faults_as_lines, speed_of_bots, tell
from drey.cli.stuck_games import interrupt_stuck_games
from drey.cli.supervisor import Child, Service, Supervisor
from drey.domain.record.signing import ServerKey
from drey.domain.voice import counted
from drey.store.errors import StoreError
from drey.store.settings import StoreSettings
from drey.workers.dispatcher import run_dispatcher
from drey.workers.queues import QUEUE_NAMES, QueueName, processes_for
from drey.workers.worker import run_worker

log = logging.getLogger("drey.worker")


def _queue_names(_: click.Context, __: click.Parameter, text: str) -> list[QueueName]:
    """As `rq info` shows them, or without their prefix."""
    names = [name.removeprefix("drey-") for name in text.lower().replace(",", " ").split()]
    if not names or not set(names) <= set(QUEUE_NAMES):
        raise click.BadParameter(f"{text!r} is not a list of some of {', '.join(QUEUE_NAMES)}.")
    return cast("list[QueueName]", names)


@click.command("worker")
@setting(
    "queues",
    default=",".join(QUEUE_NAMES),
    callback=_queue_names,
    help="The queues to serve, with commas between them.",
)
@setting("cores", type=click.IntRange(1), default=1, help="Work as this many workers would.")
@data_dir_option("Without --key-file: the folder that holds the server key.")
@key_file_option
@log_level_option
@settings_of(StoreSettings)
@faults_as_lines()
def worker_command(
    queues: list[QueueName],
    cores: int,
    data_dir: Path,
    key_file: Path | None,
    log_level: str,
    **flags: Any,
) -> None:
    """Play bots' turns, keep clocks, and work out hints and reviews for the tables in a Redis."""
    store = settings_from(StoreSettings, flags)
    if store.redis_url is None:
        raise click.UsageError("a worker needs --redis-url; `drey serve` prints its own")
    key = read_key(key_file or data_dir / KEY_NAME)
    start_logging(log_level)
    check_store(store, key, workers=True)
    with Supervisor() as supervisor:
        start_workers(supervisor, store, key, queues, cores)
        serving = f"{counted(cores, 'bot worker')} for {', '.join(queues)}"
        tell(f"{serving}; {speed_of_bots()}. Ctrl-C stops it.")
        supervisor.run()


def start_workers(
    supervisor: Supervisor,
    store: StoreSettings,
    key: ServerKey,
    queues: Collection[QueueName],
    cores: int,
) -> list[Child]:
    """Starts a dispatcher, and then the RQ workers of each pool."""

    def start(name: str, run: Callable[[], None], niceness: int = 0) -> Child:
        obstacle = partial(fault_of_store, store, key, workers=True)
        return supervisor.start(Service(name, partial(_run, run, niceness), obstacle))

    tune_garbage_collector()  # Before the forks, so that the children go on sharing their memory.
    children = [start("dispatcher", partial(run_dispatcher, store, key, queues, cores))]
    for pool in processes_for(queues, cores):
        work = partial(run_worker, store, key, pool.queues)
        children.append(start(f"worker for {' and '.join(pool.queues)}", work, pool.niceness))
    return children


def _run(run: Callable[[], None], niceness: int) -> None:
    os.nice(niceness)
    interrupt_stuck_games()
    try:
        run()
    except (StoreError, OSError):
        raise
    except Exception:
        # Python's own traceback would end with a message, which could name a card.
        log.exception("a worker's process failed")
        raise SystemExit(1) from None
