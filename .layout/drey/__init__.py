"""Drey: an event-sourced referee for hidden-information tabletop games.

The names in `__all__` are the Python interface, and later releases keep them. Every subpackage is
internal and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Match", "Refusal", "Report", "Turn", "env", "verify"]

if TYPE_CHECKING:
    from drey.kit.env import env
    from drey.kit.match import Match, Turn
    from drey.audit import Report
    from drey.audit import verify
    from drey.domain.refusals import Refusal
else:
    # Found on first use: the compiled modules import this package while they are being loaded.
    _HOMES = {
        "Match": "kit.match",
        "Refusal": "domain.refusals",
        "Report": "audit",
        "Turn": "kit.match",
        "env": "kit.env",
        "verify": "audit",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'drey' has no attribute {name!r}")
        return getattr(import_module(f"drey.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return list(__all__)
