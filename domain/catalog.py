"""The list of games."""

from drey.domain.game import AnyGame
from drey.domain.nuts.game import Nuts
from drey.domain.refusals import Cause, Refusal
from drey.domain.squirrels.game import Squirrels
from drey.domain.truffles.game import Truffles

GAMES: dict[str, type[AnyGame]] = {game.id: game for game in (Nuts, Squirrels, Truffles)}


def game_named(game_id: str) -> type[AnyGame]:
    if game_id not in GAMES:
        detail = f"there is no game {game_id[:40]!r}; the games are {', '.join(GAMES)}"
        raise Refusal(Cause.UNKNOWN_GAME, detail)
    return GAMES[game_id]
