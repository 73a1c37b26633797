"""OpenSpiel's ISMCTS at Oh Hell, with worlds that a player could imagine.

OpenSpiel's own sampler deals the other players their true cards again among them. So its bot knows
which cards were left in the deck, and no player does.
"""

import random
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python.algorithms import ismcts, mcts

_DECK = 52
_SUITS = 4
_OPENING = 2
"""The actions that choose the number of tricks and the dealer."""


def rival(simulations: int, exploration: float, seed: int, *, peeks: bool) -> Any:
    luck, chooser = np.random.RandomState(seed), random.Random(seed)
    bot = ismcts.ISMCTSBot(
        pyspiel.load_game("oh_hell"),
        mcts.RandomRolloutEvaluator(1, luck),
        exploration,
        simulations,
        random_state=luck,
    )
    if not peeks:
        bot.set_resampler(lambda state, seat: fair_world(state, seat, chooser))
    return bot


def fair_world(state: Any, seat: int, chooser: random.Random) -> Any:
    """The others' unplayed cards come from all unseen ones, but for suits that they lacked."""
    history, seats = state.full_history(), state.num_players()
    actions = [step.action for step in history]
    trump = _OPENING + actions[0] * seats
    plays = history[trump + 1 + seats :]
    played, lacked = {step.action for step in plays}, [set[int]() for _ in range(seats)]
    for index, step in enumerate(plays):
        if (led := plays[index - index % seats].action % _SUITS) != step.action % _SUITS:
            lacked[step.player].add(led)
    holders = {at: (at - _OPENING) % seats for at in range(_OPENING, trump)}
    hidden = [at for at, holder in holders.items() if holder != seat and actions[at] not in played]
    seen = {actions[at] for at in range(_OPENING, trump + 1) if at not in hidden}
    unseen = [card for card in range(_DECK) if card not in seen]
    chooser.shuffle(unseen)
    for at in sorted(hidden, key=lambda at: -len(lacked[holders[at]])):
        actions[at] = next(card for card in unseen if card % _SUITS not in lacked[holders[at]])
        unseen.remove(actions[at])
    world = state.get_game().new_initial_state()
    for action in actions:
        world.apply_action(action)
    return world
