"""Many random games, and of those that show a flaw the shortest."""

from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, cast

from drey.ai.parallel import spread
from drey.domain.catalog import game_named
from drey.domain.games.kit.errors import GameFailed
from drey.domain.games.kit.face import KitGame
from drey.domain.games.kit.play import line_of
from drey.domain.refusals import Refusal
from drey.domain.shapes import Move
from drey.domain.words.narrator import Narrator
from drey.kit.conformance.checks import check_trial, fingerprint
from drey.kit.conformance.trials import Flaw, Trial, trials_of

_SHORTER_TRIES = 300
_GAMES_ELSEWHERE = 10


class Failure(NamedTuple):
    flaw: Flaw
    trial: Trial
    moves: list[Move]

    def story(self) -> list[str]:
        """The game up to the flaw, with nothing hidden."""
        lines: list[str] = []
        with suppress(Refusal):
            local = self.trial.table()
            for move in [None, *self.moves]:
                told = 0 if move is None else len(local.events)
                if move is not None:
                    lines.append(f"Seat {local.table.to_move} makes the move {move!r}.")
                    local.play(move)
                narrator, own = Narrator(local.table, None), local.table.game.fact_types
                facts = [event.data for event in local.events[told:] if type(event.data) in own]
                lines += [f"  {narrator.sentence(fact)}" for fact in facts]
        return lines


def first_failure(
    game_id: str, games: int, on_game: Callable[[int], None] = lambda done: None
) -> Failure | None:
    game = cast("type[KitGame]", game_named(game_id))
    for done, trial in enumerate(islice(trials_of(game), games), 1):
        moves: list[Move] = []
        try:
            check_trial(trial, moves)
        except Flaw as flaw:
            return _shortest(game, Failure(flaw, trial, moves))
        on_game(done)
    return None


def failure_elsewhere(game_id: str) -> Failure | None:
    """Plays some games in other processes too, where sets of strings are in another order."""
    game = cast("type[KitGame]", game_named(game_id))
    trials = list(islice(trials_of(game), _GAMES_ELSEWHERE))
    heads = []
    for trial in trials:
        try:
            heads += fingerprint(trial)
        except GameFailed as failed:
            return Failure(Flaw("runs", failed.explanation, failed.line), trial, [])
    elsewhere = list(spread(fingerprint, trials, jobs=2, size=len(trials)))
    for trial, head, other in zip(trials, heads, elsewhere, strict=True):
        if head != other:
            cause = "does `play` or `greedy` go through a set, or use `random`?"
            explanation = f"another process plays it differently: {cause}"
            line = line_of(game.rules, "play")
            return Failure(Flaw("is repeatable", explanation, line), trial, [])
    return None


def _shortest(game: type[KitGame], found: Failure) -> Failure:
    if found.flaw.check == "ends":
        return found
    for trial in islice(trials_of(game), _SHORTER_TRIES):
        moves: list[Move] = []
        try:
            if found.moves:
                check_trial(trial, moves, len(found.moves) - 1, found.flaw.check)
        except Flaw as flaw:
            found = Failure(flaw, trial, moves)
    return found
