"""Writes the model's test vectors: `python -m tests.domain.ratings.vectors`.

Each line has a game's `rated` seats as the ledger would, and each player's standing `after` it.
"""

import random
from pathlib import Path

import msgspec

from drey.domain.ratings.fold import rate
from drey.domain.ratings.model import MODEL
from drey.domain.terms import LEVELS
from tests.domain.ratings.results import result

PATH = Path(__file__).with_name(f"{MODEL}.jsonl")


def results():
    """The manual's example, and then enough games among a few players to meet every rule."""
    yield result("ann", "bo medium")
    yield result("ann hard", "easy", "bo")
    yield result("bo", absent="ann")
    dice = random.Random(1)
    for game in range(240):
        players = dice.sample(["ann", "bo", "cy", f"new{game // 60}"], dice.randint(1, 3))
        groups = [[], [], [], []]
        for name in players:
            dice.choices(groups, [20, 2, 1, 1] if name == "ann" else [4, 4, 2, 1])[0].append(name)
        for _ in range(dice.randint(len(players) == 1, 2)):
            dice.choice(groups[:2]).append(dice.choice(LEVELS))
        yield result(*map(" ".join, groups))


def standings_after(standings, entry):
    rate(standings, entry)
    players = (seat.handle for seat in entry.rated if seat.handle)
    return {
        handle: {"rating": at.rating, "deviation": at.deviation, "provisional": at.is_provisional}
        for handle in players
        if (at := standings[handle][entry.game])
    }


if __name__ == "__main__":
    standings = {}
    lines = (
        {"game": entry.game, "rated": entry.rated, "after": standings_after(standings, entry)}
        for entry in results()
    )
    PATH.write_bytes(msgspec.json.Encoder().encode_lines(lines))
