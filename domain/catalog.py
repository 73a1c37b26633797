"""The list of games."""

from drey.domain.games.game import AnyGame
from drey.domain.games.nuts.game import Nuts
from drey.domain.games.squirrels.game import Squirrels
from drey.domain.games.truffles.game import Truffles
from drey.domain.refusals import Cause, Refusal

GAMES: dict[str, type[AnyGame]] = {game.id: game for game in (Nuts, Squirrels, Truffles)}


def game_named(game_id: str) -> type[AnyGame]:
    if game_id not in GAMES:
        detail = f"there is no game {game_id[:40]!r}; the games are {', '.join(GAMES)}"
        raise Refusal(Cause.UNKNOWN_GAME, detail)
    return GAMES[game_id]
