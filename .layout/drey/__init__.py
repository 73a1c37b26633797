"""Drey: an event-sourced referee for hidden-information tabletop games.

The names in `__all__` are the Python interface, and later releases keep them. Every subpackage is
internal and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "AsyncClient",
    "Checked",
    "Client",
    "ClientError",
    "FaceDown",
    "Match",
    "Move",
    "Options",
    "Problem",
    "Refusal",
    "Report",
    "Rules",
    "Turn",
    "add_game",
    "between",
    "deck",
    "env",
    "rank",
    "suit",
    "verify",
]

if TYPE_CHECKING:
    from drey.audit import Report, verify
    from drey.domain.catalog import add_game
    from drey.domain.games.kit.cards import deck, rank, suit
    from drey.domain.games.kit.moves import FaceDown, Move, between
    from drey.domain.games.kit.rules import Options, Rules
    from drey.domain.refusals import Refusal
    from drey.kit.client.asynchronous import AsyncClient
    from drey.kit.client.blocking import Client
    from drey.kit.client.checking import Checked
    from drey.kit.env import env
    from drey.kit.match import Match, Turn
    from drey.transport.errors import ClientError, Problem
else:
    # Found on first use: the compiled modules import this package while they are being loaded.
    _HOMES = {
        "AsyncClient": "kit.client.asynchronous",
        "Checked": "kit.client.checking",
        "Client": "kit.client.blocking",
        "ClientError": "transport.errors",
        "FaceDown": "domain.games.kit.moves",
        "Match": "kit.match",
        "Move": "domain.games.kit.moves",
        "Options": "domain.games.kit.rules",
        "Problem": "transport.errors",
        "Refusal": "domain.refusals",
        "Report": "audit",
        "Rules": "domain.games.kit.rules",
        "Turn": "kit.match",
        "add_game": "domain.catalog",
        "between": "domain.games.kit.moves",
        "deck": "domain.games.kit.cards",
        "env": "kit.env",
        "rank": "domain.games.kit.cards",
        "suit": "domain.games.kit.cards",
        "verify": "audit",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'drey' has no attribute {name!r}")
        return getattr(import_module(f"drey.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return list(__all__)
