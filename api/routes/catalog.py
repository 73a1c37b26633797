"""The list of operations."""

from drey.api.routes import (
    advice,
    following,
    games,
    ledger,
    lobby,
    players,
    playing,
    seating,
    seeking,
    server,
    tournaments,
    watching,
)
from drey.api.routes.operation import Operation

MODULES = (
    games,
    lobby,
    seating,
    playing,
    watching,
    advice,
    players,
    following,
    seeking,
    tournaments,
    ledger,
    server,
)
OPERATIONS = [
    value for module in MODULES for value in vars(module).values() if isinstance(value, Operation)
]
