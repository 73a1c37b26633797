"""A player who seeks one rated game after another, and hears of turns only from the feed."""

import random
import time

from tests.waiting import PATIENCE

GAMES = ("nuts", "squirrels", "truffles")
RESIGNS = 0.06
"""The chance at each turn. Endings are what the ledger and the ratings have to get right."""


class Player:
    def __init__(self, crowd, handle, seed):
        self.crowd = crowd
        self.handle = handle
        self.rng = random.Random(seed)
        self.token = crowd.post("/players", handle=handle)["token"]
        self.items = []
        self.sought = []
        self.ended = set()
        self._playing = set()
        self._cursor = None

    def run(self):
        heard_at = time.monotonic()
        while not self.crowd.enough or self._playing - self.ended or self.crowd.has_tournaments:
            if not self.crowd.enough and self.ended.issuperset(self.sought[-1:]):
                self._seek()
            if items := self.read_feed(wait=1):
                heard_at = time.monotonic()
            waiting = self._playing - self.ended
            assert time.monotonic() < heard_at + PATIENCE, f"{self.handle} waits at {waiting}"
            for item in items:
                self._answer(item)

    def read_feed(self, wait):
        after = f"&after={self._cursor}" if self._cursor else ""
        page = self.crowd.get(f"/me/feed?wait={wait}{after}", self.token)
        self._cursor = page["next"]
        self.items += page["items"]
        return page["items"]

    def _seek(self):
        game = GAMES[len(self.crowd.records) // 8 % len(GAMES)]  # Mostly the one that others want.
        wish = {"game": game, "seats": self.rng.choice([2, 2, 3]), "rated": True, "bots_after": 2}
        table_id = self.crowd.post("/seeks", self.token, cut=True, **wish)["table"]["id"]
        self.sought.append(table_id)
        self._playing.add(table_id)

    def _answer(self, item):
        table_id = item["table_id"]
        if item["type"] == "started":
            self._playing.add(table_id)
        elif item["type"] == "ended":
            self.ended.add(table_id)
        elif item["type"] == "your_cut":
            self.crowd.cut(item["view"], self.token)
        elif item["type"] == "your_turn" and self.rng.random() < RESIGNS:
            self.crowd.call("POST", f"/tables/{table_id}/resign", self.token, or_else=[409])
        elif item["type"] == "your_turn":
            self.crowd.move(item["view"], self.token, self.rng)
