"""The player for whom a program plays, and what all its tables share."""

from msgspec import Struct

from drey.kit.client.asynchronous import AsyncClient
from drey.kit.client.session import Say
from drey.kit.online.thinker import Thinker


class Account(Struct, frozen=True):
    handle: str
    client: AsyncClient
    thinker: Thinker
    say: Say
