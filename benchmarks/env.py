"""Steps a second of `drey.env` beside PettingZoo's Texas Hold'em: python -m benchmarks.env

It needs the `rl` and `bench` extras. A step is `last()`, a random legal action and `step()`, and
resets are counted in. Speeds are by CPU time, in short spells that take turns.
"""

import random
from collections import defaultdict
from itertools import pairwise
from statistics import median
from time import perf_counter_ns, process_time

import pettingzoo

import drey
from drey.domain.catalog import GAMES

SPELLS = 5
SPELL_SECONDS = 0.4
BASELINE = "texas_holdem_v4"


def play(env, dice, seconds):
    """Gives the steps a second, and for each game the nanoseconds of each step."""
    games, began = [], process_time()
    while process_time() - began < seconds:
        env.reset()
        marks = [perf_counter_ns()]
        for _ in env.agent_iter():
            seen, _, over, cut, _ = env.last()
            env.step(
                None if over or cut else dice.choice(seen["action_mask"].nonzero()[0].tolist())
            )
            marks.append(perf_counter_ns())
        games.append([after - before for before, after in pairwise(marks)])
    return sum(map(len, games)) / (process_time() - began), games


def main():
    envs = {BASELINE: pettingzoo.make("aec", "classic/texas_holdem-v4")}
    for game in GAMES.values():
        for seats in (game.min_seats, game.max_seats):
            envs[f"{game.id}, {seats} seats"] = drey.env(game.id, seats)
    dice, speeds, played = random.Random(0), defaultdict(list), defaultdict(list)
    for env in envs.values():
        env.reset(seed=0)
    for _ in range(SPELLS):
        for name, env in envs.items():
            speed, games = play(env, dice, SPELL_SECONDS)
            speeds[name].append(speed)
            played[name] += games
    print("| Environment | Steps a second | Ratio | µs a step: 2nd tenth of a game | 9th tenth |")
    print("|---|--:|--:|--:|--:|")
    for name in envs:
        ratio = median(a / b for a, b in zip(speeds[name], speeds[BASELINE], strict=True))
        tenths = ["" if name == BASELINE else f"{cost(played[name], n):.0f}" for n in (1, 8)]
        print(f"| {name} | {median(speeds[name]):,.0f} | {ratio:.1f} | {' | '.join(tenths)} |")


def cost(games, tenth):
    parts = (game[len(game) * tenth // 10 : len(game) * (tenth + 1) // 10] for game in games)
    return median(step for part in parts for step in part) / 1000


if __name__ == "__main__":
    main()
