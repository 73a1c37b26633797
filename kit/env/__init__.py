"""The games as environments for reinforcement learning. Only this folder needs the `rl` extra."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex

if TYPE_CHECKING:
    from drey.kit.env.aec import TableEnv
    from drey.kit.own_bots import OwnBot


def env(
    game: str,
    seats: SupportsIndex,
    options: Mapping[str, Any] | None = None,
    *,
    bots: "Mapping[int, str | OwnBot] | None" = None,
    render_mode: Literal["ansi", "human"] | None = None,
) -> "TableEnv":
    """A PettingZoo AEC environment. `bots` plays the seats that are not trained, by seat."""
    try:
        from drey.kit.env.aec import TableEnv
    except ModuleNotFoundError as error:
        detail = f"drey.env needs {error.name}; install Drey with its extra: pip install '.[rl]'"
        raise ModuleNotFoundError(detail, name=error.name) from error
    return TableEnv(game, seats, options, bots or {}, render_mode)
