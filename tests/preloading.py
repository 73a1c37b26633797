"""What the process from which servers are forked does once, so that no server has to."""

import uvicorn.loops.uvloop  # noqa: F401

import drey.cli.bot
import drey.cli.serve  # noqa: F401
from drey.api.app import create_app
from drey.api.settings import ApiSettings
from drey.cli.collector import tune_garbage_collector
from drey.store.settings import StoreSettings
from drey.workers import queues

create_app(StoreSettings(), ApiSettings(), None)  # For all that Litestar imports only then.
tune_garbage_collector()

# Other tests keep every core busy, so work of a low priority would wait for them all.
queues.POOLS = tuple(pool._replace(niceness=0) for pool in queues.POOLS)
