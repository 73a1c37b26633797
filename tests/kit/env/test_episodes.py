"""Observers see the whole position, so each is held to what a seat's filtered events give."""

import random

from drey.ai.learning.stepper import CompiledStepper
from drey.domain.games.position import OVER
from drey.domain.table.local import LocalTable
from drey.kit.env.episodes import Episode
from drey.kit.env.spaces import Spaces
from drey.kit.env.steppers import EventStepper
from tests.conformance.setups import every_game, every_setup

LONGEST = 400
IDLE_LOOKS = 0.4
"""How often a seat looks out of turn. Not always, so that it has to catch up as well."""


def cells(episode, seat):
    return {name: array.tobytes() for name, array in episode.stepper.observe(seat).items()}


def quick_and_oracle(waiting, seed, bots):
    spaces = Spaces(waiting.table.game)
    quick = Episode(waiting, seed, bots, spaces)
    spaces.encoding.observer = None
    oracle = Episode(waiting, seed, bots, spaces)
    assert (type(quick.stepper), type(oracle.stepper)) == (CompiledStepper, EventStepper)
    return quick, oracle


@every_setup
def test_each_seat_observes_at_any_step_just_what_its_events_and_view_tell(setup):
    waiting = LocalTable.full(setup.game, setup.seats, setup.options, seed=0)
    game, dice = waiting.table.game, random.Random(str(setup))
    quick, oracle = quick_and_oracle(waiting, dice.getrandbits(32), {})
    for _ in range(LONGEST):
        for seat in range(setup.seats):
            if oracle.position.to_move in (seat, OVER) or dice.random() < IDLE_LOOKS:
                assert cells(quick, seat) == cells(oracle, seat)
        if oracle.position.to_move == OVER:
            break
        move = dice.choice(game.legal_moves(oracle.position))
        quick.play(move)
        oracle.play(move)


@every_game
def test_events_that_are_made_late_are_those_of_the_game_all_along(game):
    waiting = LocalTable.full(game, 2, {}, seed=0)
    quick, oracle = quick_and_oracle(waiting, 5, {0: "random", 1: "random"})
    quick.let_bots_play()
    oracle.let_bots_play()
    assert quick.table().table.is_over
    assert quick.table().events == oracle.table().events
