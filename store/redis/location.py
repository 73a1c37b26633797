"""Reading a Redis URL, and opening connections by it."""

import re
from typing import Any, Literal
from urllib.parse import unquote

from msgspec import Struct
from redis.asyncio.connection import (
    AbstractConnection,
    Connection,
    SSLConnection,
    UnixDomainSocketConnection,
    parse_url,
)

from drey.store.errors import BadSetting

Node = tuple[str, int]
"""A host and port, or a socket's path and 0."""

_URL = re.compile(
    r"(?P<scheme>rediss?)(?:\+(?P<kind>sentinel|cluster))?://(?P<login>[^/?]*@)?"
    r"(?P<hosts>[^/?]*)(?P<path>[^?]*)(?P<query>\?.*)?"
)
_FORMS = "redis://, rediss://, unix://, redis+sentinel:// or redis+cluster://"


class Location(Struct, frozen=True):
    """Where a Redis is. `seeds` are the server itself, its sentinels, or some of its cluster."""

    kind: Literal["single", "sentinel", "cluster"]
    seeds: list[Node]
    tls: bool
    options: dict[str, Any]
    service: str = ""
    sentinel_login: dict[str, str] = {}

    def __str__(self) -> str:
        return ", ".join(f"{host}:{port}" if port else host for host, port in self.seeds)

    @property
    def sentinel_options(self) -> dict[str, Any]:
        tls = {name: value for name, value in self.options.items() if name.startswith("ssl_")}
        return tls | self.sentinel_login

    def connection(self, node: Node, options: dict[str, Any] | None = None) -> AbstractConnection:
        """Not yet connected. It has no timeout and never resends: its user decides both."""
        host, port = node
        chosen: dict[str, Any] = (self.options if options is None else options) | {
            "socket_timeout": None,
            "socket_connect_timeout": None,
            "protocol": 2,
            "driver_info": None,
        }
        if not port:
            return UnixDomainSocketConnection(path=host, **chosen)
        return (SSLConnection if self.tls else Connection)(host=host, port=port, **chosen)


def locate(url: str | None, setting: str = "--redis-url") -> Location:
    if url is None:
        raise BadSetting(f"{setting} is needed, to say where Redis is")
    try:
        location = _read(url)
        location.connection(location.seeds[0])
    except (ValueError, TypeError) as error:
        raise BadSetting(f"{setting} cannot be used: {_cause(error, url)}") from None
    return location


class _Malformed(ValueError):
    """Its words are ours, and quote nothing."""


def _cause(error: Exception, url: str) -> str:
    if "Port" in str(error):
        return "its port is not a port number"
    # The library's words can quote a piece of an unescaped password.
    if not isinstance(error, _Malformed) and ("@" in url or "password=" in url):
        return "its password needs percent-encoding, or one of its options is wrong"
    return str(error)


def _read(url: str) -> Location:
    if url.startswith("unix://"):
        options = _options(url)
        if "path" not in options:
            raise _Malformed("it names no socket")
        return Location("single", [(options.pop("path"), 0)], False, options)
    parts = _URL.fullmatch(url)
    if parts is None:
        raise _Malformed(f"it must start with {_FORMS}")
    scheme, kind, login, hosts, path, query = parts.groups("")
    service = ""
    if kind == "sentinel":
        service, _, db = path.lstrip("/").partition("/")
        path = f"/{db}"
        if not service:
            raise _Malformed("it must name the master, as in redis+sentinel://HOST:26379/NAME")
    if not re.fullmatch(r"/?\d*", path):
        raise _Malformed("its database must be a number")
    seeds = []
    for host in hosts.split(",") if kind else [hosts]:
        options = _options(f"{scheme}://{login}{host}{path}{query}")
        port = options.pop("port", 26379 if service else 6379)
        seeds.append((options.pop("host", "localhost"), port))
    tls = scheme == "rediss"
    if kind != "sentinel":
        return Location("cluster" if kind else "single", seeds, tls, options)
    given = [name for name in ("username", "password") if f"sentinel_{name}" in options]
    sentinel_login = {name: options.pop(f"sentinel_{name}") for name in given}
    return Location("sentinel", seeds, tls, options, unquote(service), sentinel_login)


def _options(url: str) -> dict[str, Any]:
    options: dict[str, Any] = dict(parse_url(url))
    options.pop("connection_class", None)
    return options
