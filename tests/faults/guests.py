"""Two guests and a bot, at one table after another."""

import random

from tests.waiting import until

TERMS = [
    {"game": "nuts", "options": {"goal": 5}},
    {"game": "squirrels", "options": {"shorter_fall": True}},
    {"game": "truffles"},
]


class Guests:
    def __init__(self, crowd, seed):
        self.crowd = crowd
        self.rng = random.Random(seed)

    def run(self):
        while not self.crowd.enough:
            self._play_a_table()

    def _play_a_table(self):
        crowd, terms = self.crowd, self.rng.choice(TERMS)
        made = crowd.post("/tables", seats=3, name="North", bot_level="medium", **terms)
        path, record = f"/tables/{made['table']['id']}", crowd.records[made["table"]["id"]]
        tokens = [made["token"], crowd.post(f"{path}/seats", name="East")["token"]]
        view = crowd.post(f"{path}/start", tokens[0], entropy="x")
        while view["status"] == "playing":
            seat = view["to_move"]
            if not crowd.can_take_back:
                record.note_head(view)
            if view["legal_moves"]:
                if self.rng.random() < 0.1:
                    text = f"remark {len(record.chats)}"
                    crowd.post(f"{path}/chat", tokens[seat], text=text)
                    record.chats.append(text)
                moved = crowd.move(view, tokens[seat], self.rng)
                assert moved or crowd.can_take_back, f"a move at {path} was refused"
                view = moved or crowd.get(path)
            elif seat < len(tokens):
                view = crowd.get(path, tokens[seat])
            else:
                view = self._after(view, path, tokens[0])
        assert view["status"] == "finished"

    def _after(self, view, path, token):
        def later():
            found = self.crowd.get(f"{path}?after={view['version']}&wait=2", token)
            return found["head"] != view["head"] and found

        return until(later, f"{path} to go on from version {view['version']}")
