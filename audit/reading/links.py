"""The links to a table that people paste, under whatever path a server is served."""

import re
from typing import NamedTuple

TABLE_ID = "[A-Za-z0-9_-]{1,64}"
_ID = f"(?P<table>{TABLE_ID})"
_IN_THE_API = re.compile(rf"(?P<prefix>.*)/v1/tables/{_ID}(?:/[a-z]+)?/?")
_ON_THE_PAGE = re.compile(rf"/?(?:table|replay)/{_ID}")
_PAST_THE_PREFIX = re.compile(r"(/v1(/(ledger|keys|tables|games)\b.*)?|/docs|/index\.html)?/*$")


class TableLink(NamedTuple):
    server: str
    table: str

    def to(self, route: str) -> str:
        return f"{self.server}/v1/tables/{self.table}/{route}"


def is_url(source: str) -> bool:
    return source.lstrip().lower().startswith(("http://", "https://"))


def server_of(url: str) -> str:
    """The address that `/v1` follows, from that of the server's page or of any of its routes."""
    scheme, _, rest = re.split("[?#]", url.strip())[0].partition("://")
    host, slash, path = rest.partition("/")
    return f"{scheme.lower()}://{host}{_PAST_THE_PREFIX.sub('', slash + path, count=1)}"


def table_link(source: str) -> TableLink | None:
    """Knows the page's links to a table and to its replay, and each of a table's routes."""
    if not is_url(source):
        return None
    address, _, fragment = source.strip().partition("#")
    if found := _IN_THE_API.fullmatch(address.partition("?")[0]):
        return TableLink(found["prefix"], found["table"])
    if found := _ON_THE_PAGE.match(fragment):
        return TableLink(server_of(address), found["table"])
    return None


def without_login(source: str) -> str:
    """For printing: a proxy's `name:password@` is left out."""
    return re.sub(r"//[^/?#]*@", "//", source, count=1) if is_url(source) else source
