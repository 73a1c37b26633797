"""Plays tables through a deployment while faults strike it, and then checks every history.

python -m tests.faults.trial FAULTS [KIND...]
"""

import json
import random
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import drey
from drey.cli.key_file import read_key
from drey.store.redis.keys import STREAM_PATTERN
from tests.faults.deployment import FAULTS, Deployment
from tests.faults.players import Players
from tests.waiting import until

MOVES_BETWEEN_FAULTS = 8


def run_trial(folder, faults, seed, tables_at_once=4):
    rng = random.Random(seed)
    with Deployment(folder, rng) as deployment, ThreadPoolExecutor(tables_at_once) as pool:
        urls = [server.url for server in deployment.servers]
        crowd = [Players(urls, f"{seed} {n}") for n in range(tables_at_once)]
        games = [pool.submit(players.play) for players in crowd]
        try:
            for fault in rng.sample(faults, len(faults)):
                _await_moves(crowd, games)
                print(fault, end=" ", file=sys.stderr, flush=True)
                FAULTS[fault](deployment)
            for players in crowd:
                players.enough = True
            for game in games:
                game.result()
        finally:
            for players in crowd:
                players.gave_up = True
        records = [record for players in crowd for record in players.records]
        with deployment.client() as client:
            assert len(client.keys(STREAM_PATTERN)) == len(records), "a table was made twice"
        assert [worker.poll() for worker in deployment.workers] == [None, None]
        key = read_key(deployment.key_file).public_key
    for record in records:
        check(record, key)
    return records


def _await_moves(crowd, games):
    def answers():
        for game in games:
            if game.done():
                game.result()
        return sum(players.answers for players in crowd)

    wanted = answers() + MOVES_BETWEEN_FAULTS
    until(lambda: answers() >= wanted, "play to go on")


def events_of(record):
    return [json.loads(line) for line in record.history.splitlines()]


def check(record, key):
    facts = [(event["type"], event["data"]) for event in events_of(record)]
    by_people = [data for kind, data in facts if kind == "move_made" and data.pop("by") == "human"]
    assert by_people == record.moves, "an acknowledged move was lost or doubled"
    assert [data["text"] for kind, data in facts if kind == "chat_sent"] == record.chats
    receipts = [f"{version}:{head}" for version, head in record.heads.items()]
    report = drey.verify(record.history, keys=[key], receipts=receipts, bots=True)
    assert report.verdict == "sound", report


def longest_bot_wait(records):
    steps = (pair for record in records for pair in pairwise(events_of(record)))
    return max(b["at"] - a["at"] for a, b in steps if b["data"].get("by") == "bot") / 1000


if __name__ == "__main__":
    kinds = sys.argv[2:] or list(FAULTS)
    faults = [kinds[n % len(kinds)] for n in range(int(sys.argv[1]))]
    with tempfile.TemporaryDirectory() as folder:
        records = run_trial(Path(folder), faults, seed=len(faults), tables_at_once=6)
    print(f"{len(faults)} faults: {dict(Counter(faults))}")
    moves = sum(len(record.moves) for record in records)
    print(f"{len(records)} tables finished and verify; {moves} acknowledged moves, each there once")
    print(f"The longest wait for a bot's move was {longest_bot_wait(records):.1f} s")
