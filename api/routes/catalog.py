"""The list of operations."""

from drey.api.routes import advice, games, ledger, lobby, playing, seating, server, watching
from drey.api.routes.operation import Operation

MODULES = (games, lobby, seating, playing, watching, advice, ledger, server)
OPERATIONS = [
    value for module in MODULES for value in vars(module).values() if isinstance(value, Operation)
]
