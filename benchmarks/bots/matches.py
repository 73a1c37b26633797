"""Series of games whose tallies are kept on disk, so that a long one can be stopped and resumed."""

import hashlib
from pathlib import Path
from typing import Any, Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from drey.ai.search.plan import Plan
from drey.domain.table.local import LocalTable
from drey.files.atomic import write_shared
from drey.kit.arena import Performance, play_out, series
from drey.kit.players import Player, Versioned, player_named

RESULTS = Path(__file__).with_name("results")
SEED = 1000
"""Apart from the small seeds that plans are tuned on."""

_PROBE_SIMULATIONS = 200


class Match(Struct, frozen=True):
    game: str
    players: tuple[str, ...]
    options: dict[str, Any] = {}

    @property
    def entrants(self) -> list[Player]:
        return [player_named(self.game, name) for name in self.players]

    @property
    def path(self) -> Path:
        options = [f"{name}={value}".lower() for name, value in sorted(self.options.items())]
        name = "-".join([self.game, *self.players, *options]).replace(":", "")
        return RESULTS / f"{name}.json"

    def fingerprint(self) -> str:
        """Changes with the players' plans, and with how they play one game on a small budget."""
        local = LocalTable.started(self.game, len(self.players), self.options, seed=SEED)
        play_out(local, [_on_a_small_budget(player) for player in self.entrants])
        played = msgspec.json.encode([self.entrants, list(local.table.move_codes)])
        return hashlib.sha256(played).hexdigest()[:16]


class Tally(Struct):
    """The first `games` games of a match."""

    match: Match
    fingerprint: str
    wins: list[int]
    games: int = 0

    @classmethod
    def of(cls, match: Match) -> Self:
        """What is on disk, unless the bots have changed since."""
        fresh = cls(match, match.fingerprint(), [0] * len(match.players))
        kept = (
            msgspec.json.decode(match.path.read_bytes(), type=cls) if match.path.exists() else fresh
        )
        return kept if kept.fingerprint == fresh.fingerprint else fresh

    def play_on_to(self, games: int, jobs: int) -> None:
        match, numbers = self.match, range(self.games, games)
        for performances in series(
            match.game, match.entrants, numbers, seed=SEED, options=match.options, jobs=jobs
        ):
            self._count(performances)
            if self.games % len(match.players) == 0:  # Only whole rotations are fair.
                self._save()

    def _count(self, performances: list[Performance]) -> None:
        self.games += 1
        self.wins = [
            wins + showing.won for wins, showing in zip(self.wins, performances, strict=True)
        ]

    def _save(self) -> None:
        write_shared(self.match.path, [msgspec.json.encode(self), b"\n"])


def kept_tallies() -> list[Tally]:
    return [msgspec.json.decode(p.read_bytes(), type=Tally) for p in sorted(RESULTS.glob("*.json"))]


def _on_a_small_budget(player: Player) -> Player:
    if isinstance(player, Versioned):
        return player._replace(plan=_on_a_small_budget(player.plan))
    if not isinstance(player, Plan):
        return player
    return replace(player, simulations=min(player.simulations, _PROBE_SIMULATIONS))
