"""The measures that `speed` runs in its build."""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Iterator
from pathlib import Path
from urllib.request import Request, urlopen

from msgspec.structs import replace

from benchmarks.bots.openspiel import Effort, check_same_rules, race
from benchmarks.bots.positions import turns
from benchmarks.bots.speed import ROOT
from drey.ai.advice.review import review
from drey.ai.bot import Bot
from drey.ai.catalog import levels_of
from drey.ai.search.plan import Plan
from drey.domain.catalog import GAMES
from drey.domain.table.local import LocalTable
from drey.domain.terms import LEVELS
from drey.kit.arena import play_out
from tests.server import Server

SEED = hashlib.sha256(b"speed").digest()
RANDOM_ROLLOUTS = Plan(simulations=1000, rivals_in_tree=True, random_rollouts=True)
BUDGETS = (1_000, 10_000, 100_000)


def main() -> None:
    check_same_rules(deals=200)
    ours, theirs = race(deals=4)
    print(
        f"Hearts: {ours.simulations / ours.seconds:,.0f} simulations a second, and OpenSpiel "
        f"{theirs.simulations / theirs.seconds:,.0f}: {theirs.seconds / ours.seconds:.1f} times"
    )
    if "--hearts" in sys.argv:
        return
    their_moves = theirs.moves / theirs.seconds
    print(f"OpenSpiel applies {their_moves:,.0f} moves a second")
    for game in GAMES:
        report_moves(game, their_moves)
        report_growth(game)
        report_advice(game)
    report_compiling()
    report_worker()


def report_moves(game: str, their_moves: float) -> None:
    plans = levels_of(game).plans
    rows = {"random rollouts": (RANDOM_ROLLOUTS, 5)}
    rows |= {level: (replace(plans[level], proving=0), 5) for level in LEVELS}
    for name, (plan, every) in rows.items():
        effort, searches = Effort(), 0
        for bot in _deciding(game, every):
            began = time.process_time()
            thought = bot.think(plan, SEED)
            effort.add(thought.simulations, thought.moves_applied, began)
            searches += thought.simulations > 0
        moves = effort.moves / effort.seconds
        print(
            f"{game}, {name}: {moves:,.0f} moves a second, {moves / their_moves:.1f} times "
            f"OpenSpiel's; {plan.simulations:,} simulations in {effort.seconds / searches:.4f} s"
        )


def report_growth(game: str) -> None:
    """By the master's plan, and by one whose tree gains a node with nearly every simulation."""
    bot = next(bot for bot in _deciding(game, 5) if bot.think(RANDOM_ROLLOUTS, SEED).simulations)
    master = replace(bot.levels.plans["master"], proving=0)
    bushy = replace(RANDOM_ROLLOUTS, horizon=6)
    for name, plan in {"master": master, "largest tree": bushy}.items():
        micros = (_microseconds(bot, replace(plan, simulations=n)) for n in BUDGETS)
        print(f"{game}, {name}, µs a simulation at {BUDGETS}:", *(f"{n:.1f}" for n in micros))
    sizes = (_peak_bytes(bot, replace(bushy, simulations=n)) // n for n in BUDGETS)
    print(f"{game}, largest tree, bytes a simulation at {BUDGETS}:", *sizes)


def _microseconds(bot: Bot, plan: Plan) -> float:
    began, searches = time.process_time(), max(1, 20_000 // plan.simulations)
    for _ in range(searches):
        bot.think(plan, SEED)
    return 1e6 * (time.process_time() - began) / (searches * plan.simulations)


def _peak_bytes(bot: Bot, plan: Plan) -> int:
    tracemalloc.start()
    bot.think(plan, SEED)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def report_advice(game: str) -> None:
    local = LocalTable.started(game, 2, seed="speed")
    play_out(local, ["greedy", "greedy"])
    began = time.process_time()
    moves = review(local.seen_by(0), 0).moves
    print(f"{game}, a review of {len(moves)} moves takes {time.process_time() - began:.1f} s")


def report_compiling() -> None:
    def speed(games: int, **variables: str) -> int:
        arena = f"arena truffles mcts:1000 random --games {games} --jobs 1 --json".split()
        done = subprocess.run(
            [sys.executable, "-m", "drey", *arena],
            env=os.environ | variables,
            capture_output=True,
            check=True,
        )
        return int(json.loads(done.stdout)["players"][0]["simulations_per_second"])

    compiled, plain = speed(1), speed(1, PYTHONPATH=str(ROOT / ".layout"))
    print(f"Compiled: {compiled:,} simulations a second, {compiled / plain:.0f} times {plain:,}")


def report_worker() -> None:
    """A real worker, after masters have played some moves of every game at its most seats."""
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        for game, rules in GAMES.items():
            terms = {"game": game, "seats": rules.max_seats, "bot_level": "master"}
            created = _call(f"{server.url}/v1/tables", terms)
            table, token = f"{server.url}/v1/tables/{created['table']['id']}", created["token"]
            view = _call(f"{table}/start", {}, token)
            while view["ply"] < 8:
                view = _call(f"{table}?after={view['version']}&wait=20")
            _call(f"{table}/abandon", {}, token)
        statuses = [Path(f"/proc/{pid}/status").read_text() for pid in server.children()[3:-1]]
        peak = max(int(status.split("VmHWM:")[1].split()[0]) for status in statuses)
    print(f"A worker's resident memory peaks at {peak / 1024:.0f} MB")


def _call(url: str, body: dict | None = None, token: str | None = None) -> dict:
    headers = {"Content-Type": "application/json"}
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    data = None if body is None else json.dumps(body).encode()
    with urlopen(Request(url, data, headers)) as answer:
        return json.load(answer)


def _deciding(game: str, every: int) -> Iterator[Bot]:
    """The bot that is to move, at every so many plies of a game between two greedy players."""
    local = LocalTable.started(game, 2, seed="speed")
    return (bot for bot, _ in turns(local) if local.table.ply % every == 0)


if __name__ == "__main__":
    main()
