"""Steps a second of `drey.env` beside PettingZoo's Texas Hold'em: python -m benchmarks.env

It needs the `rl` and `bench` extras. A step is `last()`, a random legal action and `step()`, and
resets are counted in. Speeds are by CPU time, in short spells that take turns. A second ratio
leaves out the choice of the action, whose cost grows with the mask, by playing games again.
"""

import random
from collections import defaultdict
from itertools import pairwise
from statistics import median
from time import perf_counter_ns, process_time

import pettingzoo

import drey
from drey.domain.catalog import GAMES

SPELLS = 10
SPELL_SECONDS = 0.2
REPLAYED_STEPS = 3000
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


def recorded(env, dice, steps):
    """The actions of each of the games that follow a reset with seed 1."""
    games = []
    env.reset(seed=1)
    while sum(map(len, games)) < steps:
        env.reset()
        games.append([])
        for _ in env.agent_iter():
            seen, _, over, cut, _ = env.last()
            games[-1].append(None if over or cut else dice.choice(seen["action_mask"].nonzero()[0]))
            env.step(games[-1][-1])
    return games


def replay(env, games):
    """Gives the steps a second."""
    env.reset(seed=1)
    began = process_time()
    for actions in games:
        env.reset()
        for _, action in zip(env.agent_iter(), actions, strict=True):
            env.last()
            env.step(action)
    return sum(map(len, games)) / (process_time() - began)


def ratio(speeds, name):
    return median(a / b for a, b in zip(speeds[name], speeds[BASELINE], strict=True))


def main():
    envs = {BASELINE: pettingzoo.make("aec", "classic/texas_holdem-v4")}
    for game in GAMES.values():
        for seats in (game.min_seats, game.max_seats):
            envs[f"{game.id}, {seats} seats"] = drey.env(game.id, seats)
    dice, speeds, played = random.Random(0), defaultdict(list), defaultdict(list)
    records = {name: recorded(env, dice, REPLAYED_STEPS) for name, env in envs.items()}
    replays = defaultdict(list)
    for spell in range(SPELLS):
        for name, env in envs.items():
            replays[name].append(replay(env, records[name]))
            env.reset(seed=spell)
            speed, games = play(env, dice, SPELL_SECONDS)
            speeds[name].append(speed)
            played[name] += games
    print("| Environment | Steps a second | Ratio | Replayed | µs a step: 2nd tenth | 9th tenth |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in envs:
        ratios = f"{ratio(speeds, name):.1f} | {ratio(replays, name):.1f}"
        tenths = ["" if name == BASELINE else f"{cost(played[name], n):.1f}" for n in (1, 8)]
        print(f"| {name} | {median(speeds[name]):,.0f} | {ratios} | {' | '.join(tenths)} |")


def cost(games, tenth):
    parts = (game[len(game) * tenth // 10 : len(game) * (tenth + 1) // 10] for game in games)
    return median(step for part in parts for step in part) / 1000


if __name__ == "__main__":
    main()
