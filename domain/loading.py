"""Finding what an operator names as `FILE.py:NAME` or `MODULE:NAME`."""

import hashlib
import sys
from functools import cache
from importlib import import_module
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from drey.domain.games.kit.errors import authors_line, summary

_MOST_BYTES = 16 * 2**20


def load_named(name: str, example: str) -> Any:
    """Raises `ValueError`, with one line that names the cause."""
    source, _, attribute = name.rpartition(":")
    if not source or not attribute:
        raise ValueError(f"{name!r} must be FILE.py:NAME or MODULE:NAME, such as {example}")
    found: Any = _imported(source)
    for part in attribute.split("."):
        if not hasattr(found, part):
            raise ValueError(f"{source} has no {attribute!r}{_offers(found)}")
        found = getattr(found, part)
    return found


def why_not_imported(error: BaseException) -> str:
    """A `SyntaxError` names its own line."""
    line = authors_line(error)
    return f"{summary(error)} ({line})" if line else summary(error)


def _imported(source: str) -> ModuleType:
    is_file = source.lower().endswith(".py")
    path = Path(source).expanduser().resolve()
    if is_file and not path.is_file():
        raise ValueError(f"there is no file {source}")
    if is_file and path.stat().st_size > _MOST_BYTES:
        raise ValueError(f"{source} is larger than the limit of {_MOST_BYTES >> 20} MiB")
    # As with `python`, a file finds what lies beside it, and a module what is in this folder.
    sys.path.append(str(path.parent if is_file else Path.cwd()))
    try:
        return _from_file(path) if is_file else import_module(source)
    except (Exception, SystemExit) as error:
        raise ValueError(f"{source} does not import: {why_not_imported(error)}") from error


@cache
def _from_file(path: Path) -> ModuleType:
    # Two files may have one name, or that of a standard module. Every process finds the same.
    name = f"drey_file_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    SourceFileLoader(name, str(path)).exec_module(module)
    return module


def _offers(module: object) -> str:
    home = getattr(module, "__name__", None)
    names = [
        name
        for name, value in getattr(module, "__dict__", {}).items()
        if callable(value) and getattr(value, "__module__", None) == home and name[0] != "_"
    ]
    return f"; it defines {', '.join(names)}" if names else ""
