"""OpenSpiel's ISMCTS and ours, turn about on the same positions of Hearts."""

import hashlib
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pyspiel
from librt.vecs import vec
from mypy_extensions import i64

from drey.ai.hearts import CARDS, SEATS, Hearts, HeartsTactics, HeartsWorlds
from drey.ai.search.plan import Plan
from drey.domain.games.bits import NOTHING, holds, including
from drey.domain.games.dice import Dice

SIMULATIONS = 1000
PLAN = Plan(simulations=SIMULATIONS, rivals_in_tree=True, random_rollouts=True)
_NO_PASSING = 0
_THEIR_POINT_RANGE = 26


@dataclass
class Effort:
    simulations: int = 0
    moves: int = 0
    seconds: float = 0.0

    def add(self, simulations: int, moves: int, began: float) -> None:
        self.seconds += time.process_time() - began
        self.simulations += simulations
        self.moves += moves


def race(deals: int) -> tuple[Effort, Effort]:
    """Our effort and theirs, over every real choice from the second trick on."""
    ours, theirs = Effort(), Effort()
    rollouts = pyspiel.RandomRolloutEvaluator(1, 0)
    rival = pyspiel.ISMCTSBot(0, rollouts, PLAN.exploration * _THEIR_POINT_RANGE, SIMULATIONS)
    for deal in range(deals):
        dice = Dice(hashlib.sha256(bytes([deal])).digest())
        for state, hearts, voids in _positions(random.Random(deal)):
            if hearts.turn < SEATS or len(hearts.legal_moves()) == 1:
                continue
            began = time.process_time()
            rival.step(state)
            theirs.add(SIMULATIONS, SIMULATIONS * (CARDS - hearts.turn), began)
            began = time.process_time()
            search = PLAN.search(
                HeartsWorlds(hearts, voids), HeartsTactics(), dice, hearts.legal_moves()
            )
            search.run(False)
            search.best()
            ours.add(search.simulations, search.moves_applied, began)
    if (ours.simulations, ours.moves) != (theirs.simulations, theirs.moves):
        raise AssertionError("the two searches did not do the same work")
    return ours, theirs


def check_same_rules(deals: int) -> None:
    for deal in range(deals):
        for _ in _positions(random.Random(f"rules {deal}")):
            pass


def _positions(rng: random.Random) -> Iterator[tuple[Any, Hearts, vec[i64]]]:
    """Plays one deal at random in both engines, which must agree on every move and the score."""
    state = pyspiel.load_game("hearts").new_initial_state()
    state.apply_action(_NO_PASSING)
    hands, voids = vec[i64]([NOTHING] * SEATS), vec[i64]([NOTHING] * SEATS)
    for index, card in enumerate(rng.sample(range(CARDS), CARDS)):
        state.apply_action(card)
        hands[index % SEATS] = including(hands[index % SEATS], card)
    hearts = Hearts(hands, state.current_player())
    while not state.is_terminal():
        if (hearts.to_move, list(hearts.legal_moves())) != (
            state.current_player(),
            state.legal_actions(),
        ):
            raise AssertionError(f"the rules differ at\n{state}")
        yield state, hearts, voids
        card = rng.choice(state.legal_actions())
        if hearts.trick != NOTHING and not holds(hearts.suit, card):
            voids[hearts.to_move] |= hearts.suit
        state.apply_action(card)
        hearts.apply(card)
    if state.returns() != [_THEIR_POINT_RANGE - hearts.score(seat) for seat in range(SEATS)]:
        raise AssertionError(f"the scores differ at\n{state}")
