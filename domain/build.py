"""How this copy of Drey was built."""

from drey.domain import position

IS_COMPILED = not position.__file__.endswith(".py")
