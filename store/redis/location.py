"""Reading a Redis URL, and opening connections by it."""

import re
from collections.abc import Collection
from inspect import signature
from typing import Any, Literal
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from msgspec import Struct
from redis import Redis, RedisError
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
_UNSAFE_TO_NAME = "its password needs percent-encoding, or one of its options is wrong"

_OPTIONS = ("db", "username", "password", "client_name", "socket_read_size")
_TCP_OPTIONS = ("host", "port", "socket_keepalive")
_TLS_OPTIONS = [name for name in signature(SSLConnection).parameters if name.startswith("ssl_")]
_OPTIONS_BY_SCHEME = {
    "unix": ["path"],
    "redis": [*_TCP_OPTIONS],
    "rediss": [*_TCP_OPTIONS, *_TLS_OPTIONS],
}
_SENTINEL_LOGIN = ("sentinel_username", "sentinel_password")
_OVERRULED = {
    *("decode_responses", "encoding", "encoding_errors", "protocol", "legacy_responses"),
    *("socket_timeout", "socket_connect_timeout", "health_check_interval"),
    *("retry_on_timeout", "retry_on_error", "max_connections", "timeout"),
    *("lib_name", "lib_version"),
}
"""How a client decodes, times out, retries and pools. A URL may be shared with other programs."""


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
        location = _read(url.strip())
        _try_tls(location)
    except ValueError as error:
        # The library's words can quote a piece of an unescaped password.
        is_safe = isinstance(error, _Malformed) or not ("@" in url or "password=" in url)
        cause = error if is_safe else _UNSAFE_TO_NAME
        raise BadSetting(f"{setting} cannot be used: {cause}") from None
    return location


class _Malformed(ValueError):
    """Its words are ours, and quote nothing that could be a password."""


def _try_tls(location: Location) -> None:
    """Otherwise a certificate's file that cannot be read would pass for a Redis that is away."""
    try:
        connection = location.connection(location.seeds[0])
        if isinstance(connection, SSLConnection):
            connection.ssl_context.get()
    except (OSError, RedisError, TypeError, ValueError) as error:
        given = ", ".join(name for name in location.options if name in _TLS_OPTIONS)
        raise _Malformed(f"TLS cannot be set up with its {given}: {error}") from None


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
        options = _options(
            f"{scheme}://{login}{host}{path}{query}", _SENTINEL_LOGIN * bool(service)
        )
        port = options.pop("port", 26379 if service else 6379)
        seeds.append((options.pop("host", "localhost"), port))
    tls = scheme == "rediss"
    if kind != "sentinel":
        return Location("cluster" if kind else "single", seeds, tls, options)
    given = [name for name in _SENTINEL_LOGIN if name in options]
    sentinel_login = {name.removeprefix("sentinel_"): options.pop(name) for name in given}
    return Location("sentinel", seeds, tls, options, unquote(service), sentinel_login)


def _options(url: str, also: Collection[str] = ()) -> dict[str, Any]:
    parts = urlsplit(url)
    try:
        _ = parts.port
    except ValueError:
        raise _Malformed("its port is not a port number") from None
    known = {*_OPTIONS, *also, *_OPTIONS_BY_SCHEME[parts.scheme]}
    for name, value in parse_qsl(parts.query):
        if name not in known | _OVERRULED:
            raise _Malformed(_refusal_of(name, url))
        try:
            parse_url(f"redis://?{urlencode({name: value})}")
        except ValueError:
            raise _Malformed(f"its option `{name}` cannot have that value") from None
    return {name: value for name, value in parse_url(url).items() if name in known}


def _refusal_of(option: str, url: str) -> str:
    if option in _TLS_OPTIONS or option == "ssl":
        return f"its option `{option}` is for TLS, which takes rediss://"
    clear_of_passwords = url.rpartition("@")[2].partition("password=")[0]
    if f"{option}=" in clear_of_passwords or option in signature(Redis).parameters:
        return f"Drey does not take the option `{option}`"
    return _UNSAFE_TO_NAME
