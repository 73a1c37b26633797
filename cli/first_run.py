"""Serving from a checkout's source while its compiled copy is still being built.

The same source plays the same moves either way, so the page need not wait for a compiler.
"""

import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

from msgspec.structs import asdict

from drey.cli.settings import variable_of
from drey.cli.startup import tell
from drey.cli.supervisor import Child, Service, Supervisor
from drey.domain.catalog import GAMES
from drey.store.settings import StoreSettings

_NICENESS = 5


def build_script() -> str | None:
    """`./drey serve` names it when the compiled copy is out of date."""
    return os.environ.get("DREY_BUILD_SCRIPT")


def build_meanwhile(
    supervisor: Supervisor,
    script: str,
    workers: list[Child],
    store: StoreSettings,
    **worker_settings: object,
) -> None:
    """The API is not restarted afterwards, so no client loses its connection."""
    settings = asdict(store) | worker_settings
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    variables |= {variable_of(name): str(it) for name, it in settings.items() if it is not None}
    drey = str(Path(sys.executable).with_name("drey"))
    games = [f"--game={name}" for name in GAMES.given]
    compiled_worker = partial(os.execve, drey, [drey, "worker", *games], variables)

    def take_over(is_built: bool) -> None:
        if not is_built:
            tell("The build failed, so the server goes on from the source, with slower bots.")
            return
        tell("The build is done. Bot workers use it from now, and the API from its next start.")
        if workers:
            supervisor.stop(workers)
            supervisor.start(Service("worker", compiled_worker, workers[0].service.obstacle))

    supervisor.start(Service("build", partial(_build, script), gentle=True, then=take_over))


def _build(script: str) -> None:
    def stop_the_compiler_too(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.killpg(0, signal.SIGTERM)

    signal.signal(signal.SIGTERM, stop_the_compiler_too)
    os.nice(_NICENESS)
    sys.exit(subprocess.call([sys.executable, script]))
