"""How this copy of Drey was built."""

from drey.domain.games import position

IS_COMPILED = not position.__file__.endswith(".py")
