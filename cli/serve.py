"""`drey serve`: the API, the page, bot workers and, unless one is named, a Redis."""

from collections.abc import Callable
from contextlib import ExitStack
from ctypes import c_bool
from functools import partial
from pathlib import Path
from socket import socket
from typing import Any

import click
from litestar import Litestar
from msgspec.structs import replace

from drey.api.app import create_app
from drey.api.settings import ApiSettings
from drey.cli import data_folder
from drey.cli.archiver import start_archiver, with_own_archive
from drey.cli.first_run import build_meanwhile, build_script
from drey.cli.http_server import HttpServer, address_of, allow_many_connections, listen
from drey.cli.key_file import KEY_NAME, data_dir_option, key_file_option, read_or_make_key
from drey.cli.logs import log_level_option, start_logging
from drey.cli.settings import setting, settings_from, settings_of
from drey.cli.startup import check_store, fault_of_store, faults_as_lines, speed_of_bots, tell
from drey.cli.stuck_games import interrupt_stuck_games
from drey.cli.supervisor import FORK, Service, Supervisor
from drey.cli.worker import start_workers
from drey.domain.voice import counted
from drey.store.settings import StoreSettings
from drey.workers.queues import QUEUE_NAMES


@click.command("serve")
@setting("host", default="127.0.0.1", help="The address to listen on.")
@setting("port", type=click.IntRange(0, 65535), default=8000, help="0 takes any free port.")
@data_dir_option("Where the server key, the server's own Redis and its archive are kept.")
@setting(
    "workers",
    type=click.IntRange(0),
    default=2,
    help="Bot workers to start: one for each core that bots may use.",
)
@setting("api_processes", type=click.IntRange(1), default=1, help="API processes to start.")
@setting(
    "archive_after",
    type=click.IntRange(0),
    default=60,
    metavar="SECONDS",
    help="How long after its end a table moves from Redis to the archive.",
)
@key_file_option
@log_level_option
@settings_of(StoreSettings)
@settings_of(ApiSettings)
@faults_as_lines()
def serve_command(
    host: str,
    port: int,
    data_dir: Path,
    workers: int,
    api_processes: int,
    archive_after: int,
    key_file: Path | None,
    log_level: str,
    **flags: Any,
) -> None:
    """Serve the API and the web page, with bot workers and a Redis of its own."""
    store, api = settings_from(StoreSettings, flags), settings_from(ApiSettings, flags)
    start_logging(log_level)
    allow_many_connections()
    with ExitStack() as stack:
        if store.redis_url is None:
            stack.enter_context(data_folder.held(data_dir))
        listen(host, port).close()  # To refuse a port that is in use before anything has started.
        supervisor = stack.enter_context(Supervisor())
        has_own_archive = store.redis_url is None and store.archive_dir is None
        if store.redis_url is None:
            store = _start_own_redis(supervisor, data_dir, store, with_queue=workers > 0)
        if has_own_archive:
            store = with_own_archive(store, data_dir)
        key_file = key_file or data_dir / KEY_NAME
        key = read_or_make_key(key_file, store)
        check_store(store, key, workers=workers > 0)
        start_archiver(supervisor, store, archive_after, in_data_folder=has_own_archive)
        bots = start_workers(supervisor, store, key, QUEUE_NAMES, workers) if workers else []
        obstacle = partial(fault_of_store, store, key, workers=False)
        # A call that has connected waits for a process, when another server could have answered.
        # So the app is made first, and once, for each process and each restart to inherit.
        app = create_app(store, api, key)
        listener = stack.enter_context(listen(host, port))
        for _ in range(api_processes):
            _start_api(supervisor, listener, app, obstacle)
        speed = speed_of_bots()
        if script := build_script():
            worker_flags = {"key_file": key_file, "log_level": log_level, "cores": workers}
            build_meanwhile(supervisor, script, bots, store, **worker_flags)
            speed = "bots are slower until rules and search have been compiled, in a minute or so"
        address = address_of(listener)
        tell(f"{counted(workers, 'bot worker')}; {speed}.")
        tell(
            f"Play at {address}/ or read the API at {address}/docs. Ctrl-C stops it all.", err=False
        )
        supervisor.run()


def _start_own_redis(
    supervisor: Supervisor, data_dir: Path, store: StoreSettings, *, with_queue: bool
) -> StoreSettings:
    own = data_folder.start_redis(supervisor, data_dir)
    tell(f"Tables are kept in {data_dir}, by Redis at {own.url}")
    queue_url = store.queue_url
    if with_queue and queue_url is None:
        queue_url = data_folder.start_queue(supervisor, data_dir, own.program).url
        tell(f"Jobs are queued at {queue_url}")
    return replace(store, redis_url=own.url, queue_url=queue_url)


def _start_api(
    supervisor: Supervisor, listener: socket, app: Litestar, obstacle: Callable[[], str | None]
) -> None:
    ready = FORK.RawValue(c_bool, False)

    def announce() -> None:
        ready.value = True

    def run() -> None:
        interrupt_stuck_games()
        HttpServer(app, on_ready=announce).run([listener])

    if not supervisor.came_up(Service("API", run, obstacle), lambda: ready.value):
        raise click.ClickException(obstacle() or "the API did not start; the log above says why")
