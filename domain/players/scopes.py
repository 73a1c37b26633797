"""What a player's token may be used for."""

from collections.abc import Collection
from typing import Literal, get_args

Scope = Literal["read", "play", "chat", "account"]
SCOPES: tuple[Scope, ...] = get_args(Scope)
GRANTABLE: tuple[Scope, ...] = ("read", "play", "chat")
"""Those that a program may ask for. With `account` it could give itself any token."""


def in_order(scopes: Collection[str]) -> tuple[Scope, ...]:
    return tuple(scope for scope in SCOPES if scope in scopes)
