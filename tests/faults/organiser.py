"""An organiser who holds one rated tournament after another, for some players and a bot."""

import time

TERMS = {"game": "truffles", "seats": 2, "rounds": 1, "turn_seconds": 600, "rated": True}


class Organiser:
    def __init__(self, crowd, players):
        self.crowd = crowd
        self.players = players
        self.token = crowd.post("/players", handle="Organiser")["token"]
        self.held = []
        crowd.has_tournaments = True

    def run(self):
        while not self.crowd.enough:
            self.held.append(self._hold())
        self.crowd.has_tournaments = False

    def _hold(self):
        crowd = self.crowd
        made = crowd.post("/tournaments", self.token, name="Cup", bots=["easy"], **TERMS)
        path = f"/tournaments/{made['id']}"
        for player in self.players:
            crowd.post(f"{path}/entries", player.token, cut=True)
        tournament = crowd.post(f"{path}/start", self.token)
        while tournament["status"] != "finished":
            time.sleep(0.5)
            tournament = crowd.get(path)
        return made["id"]
