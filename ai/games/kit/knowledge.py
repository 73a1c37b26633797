"""What a seat knows of any kit game, from its own events alone."""

from contextlib import suppress
from typing import NamedTuple

from drey.ai.games.kit.adapter import KitWorlds
from drey.ai.games.kit.inference import infer
from drey.ai.games.kit.sampling import NoWorld, Sampler
from drey.ai.games.kit.shadow import Shadow
from drey.ai.search.knowledge import Knowledge
from drey.ai.search.worlds import Worlds
from drey.domain.games.dice import SEED_BYTES, Dice
from drey.domain.games.kit.errors import failure
from drey.domain.games.kit.face import KitGame
from drey.domain.games.kit.moves import Move, as_sent
from drey.domain.games.kit.play import Play, step
from drey.domain.games.kit.shapes import Sighting
from drey.domain.record.facts import MoveMade
from drey.domain.shapes import Fact
from drey.domain.terms import Seat


class _Step(NamedTuple):
    move: Move | None
    sightings: list[Sighting]


class _Replay:
    """A shadow game, which catches up when it is asked for."""

    def __init__(self, game: KitGame, seat: Seat, first_seat: Seat, *, infers: bool) -> None:
        self._rules = game.unopened(first_seat)
        self._rules._tabletop.dealer = self._shadow = Shadow(seat)
        self._infers = infers
        self._done = 0

    def sampler(self, steps: list[_Step]) -> Sampler:
        rules, shadow = self._rules, self._shadow
        for move, sightings in steps[self._done :]:
            if self._infers and move is not None and rules.to_move != shadow.seat:
                infer(rules, move)
            shadow.sightings.extend(sightings)
            step(rules, move)
            self._done += 1
        return Sampler(rules)


class KitKnowledge(Knowledge[KitGame]):
    def __init__(self, game: KitGame, seat: Seat, first_seat: Seat) -> None:
        super().__init__(game, seat, first_seat)
        self._steps = [_Step(None, [])]
        self._shrewd = _Replay(game, seat, first_seat, infers=True)
        self._plain = _Replay(game, seat, first_seat, infers=False)

    def observe(self, fact: Fact) -> None:
        if isinstance(fact, MoveMade):
            self._steps.append(_Step(as_sent(fact.move), []))
        elif isinstance(fact, Sighting):
            self._steps[-1].sightings.append(fact)

    def worlds(self, recall: float, dice: Dice) -> Worlds:
        """With `recall` under 1, the seat reads nothing into the others' moves."""
        try:
            sampler = self._sampler(recall)
        except Exception as error:
            raise failure(self.game.name, error) from error
        codes, turn, outlooks = self.game.codes, len(self._steps), dict[object, int]()

        def sample_play(luck: Dice) -> Play:
            play = Play(sampler.sample(luck), codes, turn, luck)
            play.outlooks = outlooks
            return play

        return KitWorlds(sample_play)

    def _sampler(self, recall: float) -> Sampler:
        if recall == 1:
            sampler = self._shrewd.sampler(self._steps)
            # What was read into a move is a guess, which later events may prove wrong.
            with suppress(NoWorld):
                sampler.sample(Dice(bytes(SEED_BYTES)))
                return sampler
        return self._plain.sampler(self._steps)
