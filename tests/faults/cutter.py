"""A guest who is nearly always in mid-cut, so that every kind of fault strikes there."""

import time

PAUSE_SECONDS = 0.5


class Cutter:
    def __init__(self, crowd):
        self.crowd = crowd

    def run(self):
        crowd = self.crowd
        while not crowd.enough:
            terms = {"game": "truffles", "seats": 2, "name": "South", "start": "now"}
            made = crowd.post("/tables", cut=True, **terms)
            view, token = made["table"], made["token"]
            while view and view["cut"]:
                time.sleep(PAUSE_SECONDS)
                view = crowd.cut(view, token)
            crowd.post(f"/tables/{made['table']['id']}/resign", token)
