"""A fair search for any game: drey arena nuts examples/search.py:search easy

Each move is tried in the same imagined worlds, and played out by the simple `greedy` player.
"""

from math import sqrt

import drey

WORLDS = 48


def prospect(world, move, seat):
    trial = world.copy()
    trial.play(move)
    return seat in trial.rollout()["winners"]


def search(turn: drey.Turn):
    worlds = [turn.imagine(f"{turn.view['ply']}/{n}") for n in range(WORLDS)]
    best = usual = worlds[0].bot_move("greedy")
    if len(turn.legal_moves) == 1:
        return usual
    baseline = [prospect(world, usual, turn.seat) for world in worlds]
    most = 0.0
    for move in turn.legal_moves:
        outcomes = [prospect(world, move, turn.seat) for world in worlds]
        changes = [new - old for new, old in zip(outcomes, baseline, strict=True)]
        # Among many moves some look good by luck, so a gain counts only beyond its noise.
        gain = sum(changes) - 1.5 * sqrt(sum(map(abs, changes)))
        if gain > most:
            best, most = move, gain
    return best
