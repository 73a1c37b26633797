"""Which proxy a call goes through. httpx's own reading of NO_PROXY fails on an IPv6 range."""

from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.request import getproxies, proxy_bypass

import httpx

from drey.transport.errors import BadProxy

PORTS = range(2**16)
_SCHEMES = ("http", "https", "socks5", "socks5h")


def proxy_for(url: httpx.URL) -> httpx.URL | None:
    proxies = getproxies()
    scheme = url.scheme if url.scheme in proxies else "all"
    if scheme not in proxies or _is_exempt(url, proxies.get("no", "")):
        return None
    given = proxies[scheme].strip()
    with suppress(httpx.InvalidURL):
        proxy = httpx.URL(given if "://" in given else f"http://{given}")
        if proxy.scheme in _SCHEMES and proxy.host and (proxy.port or 0) in PORTS:
            return proxy
    # It is not quoted, since it may hold a password.
    raise BadProxy(
        f"{scheme.upper()}_PROXY is not an address that begins with one of {', '.join(_SCHEMES)}"
    )


def _is_exempt(url: httpx.URL, exemptions: str) -> bool:
    for exemption in map(str.strip, exemptions.split(",")):
        with suppress(ValueError):
            if exemption == "*" or ip_address(url.host) in ip_network(exemption, strict=False):
                return True
    return bool(proxy_bypass(url.netloc.decode()))
