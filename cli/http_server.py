"""Running the API on a socket that several processes share."""

import errno
import resource
import socket
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress

import click
import uvicorn
from litestar import Litestar

from drey.api.app import connected
from drey.cli.collector import tune_garbage_collector
from drey.cli.http_protocol import BoundedProtocol

_BACKLOG = 4096
_GRACE_SECONDS = 5
_KEEP_ALIVE_SECONDS = 75  # Longer than proxies keep an idle connection, so that they close first.


def listen(host: str, port: int) -> socket.socket:
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address[:2], family=family, backlog=_BACKLOG)
    except UnicodeError as error:
        raise click.ClickException(f"--host {host!r} is not a host name") from error
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise click.ClickException(f"port {port} is in use; pass another --port") from error
        why = str(error.strerror).partition(" (while")[0]
        raise click.ClickException(f"cannot listen on {host!r}, port {port}: {why}") from error


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def allow_many_connections() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


class HttpServer(uvicorn.Server):
    def __init__(self, app: Litestar, on_ready: Callable[[], object]) -> None:
        config = uvicorn.Config(
            app,
            lifespan="off",  # It would turn an absent Redis into a traceback.
            interface="asgi3",
            http=BoundedProtocol,
            ws="none",
            workers=1,  # Or it reads WEB_CONCURRENCY, which hosts set for other programs.
            backlog=_BACKLOG,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=_GRACE_SECONDS,
            log_config=None,
            access_log=False,  # A path holds a table's id, which is its invitation.
            proxy_headers=False,  # The API believes only the proxies that it is told of.
            server_header=False,
        )
        super().__init__(config)
        self._app = app
        self._on_ready = on_ready
        self._connection = AsyncExitStack()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await self._connection.enter_async_context(connected(self._app))
        await super().startup(sockets)
        if self.started:
            tune_garbage_collector()
            self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._app.state.waits.end_all()  # Open streams and long polls would hold it up.
        async with self._connection:
            await super().shutdown(sockets)
