"""The games that this process knows: Drey's own, installed ones, and those that it was given.

Only an operator adds a game. Nothing here loads code because a history or a caller names it.
"""

import hashlib
import inspect
import logging
import pkgutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import cast

from drey.domain import games
from drey.domain.games.game import AnyGame, Package
from drey.domain.loading import load_named, why_not_imported
from drey.domain.refusals import Cause, Refusal

ENTRY_POINTS = "drey.games"

_log = logging.getLogger(__name__)


class Catalog(Mapping[str, type[AnyGame]]):
    """By id. Installed games are loaded when first needed, so their modules may import Drey."""

    def __init__(self) -> None:
        self._games = {game.id: game for game in _built_in()}
        self._has_installed = False
        self._installed: set[type[AnyGame]] = set()
        self.given: list[str] = []
        """The names that were added, by which another process can add the same games."""

    def __getitem__(self, game_id: str) -> type[AnyGame]:
        return self._games.get(game_id) or self._all()[game_id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())

    def add(self, game: type | str) -> type[AnyGame]:
        """A subclass of `Rules`, or its `FILE.py:NAME` or `MODULE:NAME`. Raises `ValueError`.

        It takes the place of an installed game with its id, as an author's working copy must.
        """
        self._all()
        rules = load_named(game, "kuhn.py:Kuhn") if isinstance(game, str) else game
        try:
            added = self._take(rules, None)
        except Exception as error:
            name = game if isinstance(game, str) else getattr(game, "__name__", game)
            raise ValueError(f"{name} is no game: {why_not_imported(error)}") from error
        if isinstance(game, str) and game not in self.given:
            self.given.append(game)
        return added

    def _all(self) -> dict[str, type[AnyGame]]:
        if not self._has_installed:
            self._has_installed = True
            self._add_installed()
        return self._games

    def _add_installed(self) -> None:
        from importlib.metadata import entry_points

        for point in sorted(entry_points(group=ENTRY_POINTS), key=lambda point: point.name):
            package = Package(point.dist.name, point.dist.version) if point.dist else None
            try:
                self._installed.add(self._take(point.load(), package))
            except (Exception, SystemExit) as error:
                _log.warning("The game %s is left out: %s", point.value, why_not_imported(error))

    def _take(self, rules: object, package: Package | None) -> type[AnyGame]:
        # Most processes have no kit game, and need not load the kit.
        from drey.domain.games.kit.describing import described
        from drey.domain.games.kit.errors import RulesError
        from drey.domain.games.kit.rules import Rules

        if not isinstance(rules, type) or not issubclass(rules, Rules):
            raise RulesError("it must be a subclass of `drey.Rules`")
        game = described(cast("type", rules))
        holder = self._games.get(game.id, game)
        if holder is not game and (package or holder not in self._installed):
            raise RulesError(f"its `id` is taken: {holder.name} {_from(holder)} is `{game.id}`")
        self._games[game.id] = game
        game.package = game.package or package or _file_of(rules)
        return game


def _built_in() -> Iterator[type[AnyGame]]:
    """Each folder of `domain/games/` with a `game` module, whose `GAME` describes it."""
    for folder in pkgutil.iter_modules(games.__path__, f"{games.__name__}."):
        if folder.ispkg and find_spec(f"{folder.name}.game"):
            yield import_module(f"{folder.name}.game").GAME


def _from(game: type[AnyGame]) -> str:
    return f"from {game.package.name if game.package else 'Drey itself'}"


def _file_of(rules: type) -> Package:
    """A loose file has no version, so a digest of its text stands for one."""
    with suppress(OSError, TypeError):  # A class that was typed at a prompt has no file.
        path = Path(inspect.getfile(rules))
        digest = hashlib.sha256(b"\n".join(path.read_bytes().splitlines())).hexdigest()
        return Package(path.name, f"sha256:{digest[:16]}")
    return Package(rules.__module__, "unknown")


GAMES = Catalog()


def add_game(game: type | str) -> str:
    """Lets this process play a subclass of `Rules`, or its `FILE.py:NAME`, and returns its id."""
    return GAMES.add(game).id


def game_named(game_id: str) -> type[AnyGame]:
    if game_id not in GAMES:
        detail = f"there is no game {game_id!r:.42}; the games are {', '.join(GAMES)}"
        raise Refusal(Cause.UNKNOWN_GAME, detail)
    return GAMES[game_id]
