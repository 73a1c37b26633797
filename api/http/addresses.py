"""Who a caller is, as far as limits go, and where they reach this server.

uvicorn's own handling of proxies does not know a proxy's IPv4 address in its IPv6 form, and takes a
hop that is no address for the caller.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Any

from litestar import Request

Address = IPv4Address | IPv6Address

# One subscriber has at least a /64, so smaller blocks would let a caller count as many.
_IPV6_PREFIX = 64
PATH_PREFIX = re.compile(r"((?:/[A-Za-z0-9._~%-]+)+)/?")


class Addresses:
    def __init__(self, trusted_proxies: Iterable[str]) -> None:
        self._proxies = [ip_network(proxy, strict=False) for proxy in trusted_proxies]

    def caller(self, peer: str, headers: Iterable[tuple[bytes, bytes]]) -> str:
        """The nearest address that is not a trusted proxy's. Anything before it may be forged."""
        if self._proxies and self._is_proxy(peer):
            forwarded = b",".join(value for name, value in headers if name == b"x-forwarded-for")
            for hop in reversed(forwarded.decode("latin-1").split(",")):
                if _parsed(hop) is None:
                    break
                peer = hop
                if not self._is_proxy(hop):
                    break
        return _block(peer)

    def _is_proxy(self, text: str) -> bool:
        address = _parsed(text)
        return address is not None and any(address in proxy for proxy in self._proxies)


def base_url(request: Request[Any, Any, Any]) -> str:
    """A proxy's word for it needs no trust: only the same caller hears it back."""

    def forwarded(name: str) -> str:
        return request.headers.get(f"x-forwarded-{name}", "").partition(",")[0].strip()

    scheme = "https" if forwarded("proto").lower() == "https" else request.scope["scheme"]
    host = forwarded("host") or request.headers.get("host", "localhost")
    prefix = PATH_PREFIX.fullmatch(forwarded("prefix"))
    return f"{scheme}://{host}{prefix[1] if prefix else ''}"


def _parsed(text: str) -> Address | None:
    text = text.strip()
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


@lru_cache(maxsize=4096)
def _block(text: str) -> str:
    address = _parsed(text)
    if isinstance(address, IPv6Address):
        return str(IPv6Network((int(address), _IPV6_PREFIX), strict=False))
    return str(address or "unknown")
