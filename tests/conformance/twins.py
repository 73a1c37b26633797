"""Twin tables: two histories that differ only in what some viewer may not know.

A twin has one shuffle disturbed or one secret move changed, and then follows the first table's
moves. The game's oracle, not the filter under test, says for how long each viewer cannot tell.
"""

import random
from copy import copy
from itertools import islice
from typing import NamedTuple

import msgspec

from drey.domain.record.facts import SEATS_PILE, MoveMade, PileShuffled
from drey.domain.record.secret import Secret
from drey.domain.table.local import LocalTable
from tests.conformance.setups import random_play


class Disturbed(Secret):
    """Swaps two places of one draw's outcome."""

    def __init__(self, value, draw, places):
        super().__init__(value)
        self.draw = draw
        self.places = places

    def shuffled(self, draw, entropy, items):
        order = super().shuffled(draw, entropy, items)
        if draw == self.draw:
            first, second = self.places
            order[first], order[second] = order[second], order[first]
        return order


class Twins(NamedTuple):
    """Both tables just after the same ply, and the viewers who have seen no difference yet."""

    one: LocalTable
    other: LocalTable
    viewers: list


def snapshot(local):
    twin = copy(local)
    twin.events = list(local.events)
    return twin


class Original:
    """A random game, or as much of one as `most_plies` allows, kept at every ply."""

    def __init__(self, setup, seed, most_plies=None):
        self.setup = setup
        self.rng = random.Random(seed)
        local = setup.start(Secret(Secret.from_seed(seed).value))
        self.plies = [snapshot(local) for _ in islice(random_play(local, self.rng), most_plies)]
        self.events = local.events
        self.moves = [event.data for event in local.events if isinstance(event.data, MoveMade)]

    def twins(self, from_ply):
        """A random twin that parts no later than this ply, at each ply while it fools anyone."""
        ways = [self._by_shuffle, self._by_secret_move]
        self.rng.shuffle(ways)
        for way in ways:
            if parted := way(from_ply):
                yield from self._follow(*parted)
                return

    def _by_shuffle(self, from_ply):
        shuffles = [
            event
            for event in self.plies[from_ply].events
            if isinstance(event.data, PileShuffled)
            and event.data.pile != SEATS_PILE
            and len(set(event.data.order)) > 1
        ]
        if not shuffles:
            return None
        event = self.rng.choice(shuffles[-3:])
        order = event.data.order
        # The bottom of a pile stays hidden longest.
        first = max(self.rng.randrange(len(order)) for _ in range(self.rng.choice([1, 8])))
        unlike = [place for place, item in enumerate(order) if item != order[first]]
        second = max(self.rng.choice(unlike) for _ in range(self.rng.choice([1, 8])))
        secret = Disturbed(self.plies[0].secret.value, event.data.draw, (first, second))
        ply = next(ply for ply, at in enumerate(self.plies) if at.table.version >= event.version)
        if ply == 0:
            return self.setup.start(secret), self.setup.viewers
        twin = snapshot(self.plies[ply - 1])
        twin.secret = secret
        twin.play(self.moves[ply - 1].move)
        return twin, self.setup.viewers

    def _by_secret_move(self, from_ply):
        for ply in reversed(range(max(0, from_ply - 30), from_ply)):
            made = self.moves[ply]
            if others := [move for move in self._alike(self.plies[ply], made) if move != made.move]:
                twin = snapshot(self.plies[ply])
                move = self.rng.choice(others)
                twin.play(move)
                return twin, self._fooled_by(move, made, self.setup.viewers)
        return None

    def _follow(self, twin, viewers):
        sight = self.setup.oracle.sight
        while True:
            one = self.plies[twin.table.ply]
            viewers = [
                viewer
                for viewer in viewers
                if sight(one.table.position, viewer) == sight(twin.table.position, viewer)
            ]
            if not viewers:
                return
            yield Twins(one, twin, viewers)
            if one is self.plies[-1]:
                return
            made = self.moves[twin.table.ply]
            alike = self._alike(twin, made)
            if not alike:
                return
            move = made.move if made.move in alike else alike[0]
            viewers = self._fooled_by(move, made, viewers)
            twin = snapshot(twin)
            twin.play(move)

    def _alike(self, local, made):
        """The legal moves that look to a spectator like the one that was made."""
        return [move for move in local.legal_moves() if self._fooled_by(move, made, [None])]

    def _fooled_by(self, move, made, viewers):
        seen = self.setup.oracle.sight_of_move
        return [v for v in viewers if seen(move, made.seat, v) == seen(made.move, made.seat, v)]


def without_hashes(answer):
    """A view or an event, or a list of them, as JSON would carry it, with the hashes left out."""
    if isinstance(answer, list):
        return [without_hashes(item) for item in answer]
    plain = dict(answer if isinstance(answer, dict) else msgspec.to_builtins(answer))
    plain.pop("head", None)
    plain.pop("hash", None)
    if plain.get("type") == "table_ended":
        plain["data"] = plain["data"] | {"signature": None}
    return msgspec.json.encode(plain)
