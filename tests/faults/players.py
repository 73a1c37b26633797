"""Clients that retry as the API guide says, and keep a record of all that was acknowledged."""

import random
import time
import uuid
from dataclasses import dataclass, field

import httpx

from tests.waiting import PATIENCE

TERMS = [
    {"game": "nuts", "options": {"goal": 5}},
    {"game": "squirrels", "options": {"shorter_fall": True}},
    {"game": "truffles"},
]
THINKING_SECONDS = 0.03


@dataclass
class Record:
    path: str
    moves: list = field(default_factory=list)
    chats: list = field(default_factory=list)
    heads: dict = field(default_factory=dict)
    history: bytes = b""


class Players:
    """Two people and a bot, at one table after another, through any of the servers."""

    def __init__(self, urls, seed):
        self.urls = urls
        self.rng = random.Random(seed)
        self.records = []
        self.answers = 0
        self.enough = False
        self.gave_up = False

    def play(self):
        with httpx.Client(trust_env=False, verify=False, timeout=20) as self.http:
            while not self.enough:
                self._play_a_table()

    def _play_a_table(self):
        terms = {**self.rng.choice(TERMS), "seats": 3, "name": "North", "bot_level": "medium"}
        made = self._call("POST", "/v1/tables", None, terms).json()
        record = Record(f"/v1/tables/{made['table']['id']}")
        self.records.append(record)
        guest = self._call("POST", f"{record.path}/seats", None, {"name": "East"}).json()
        tokens = [made["token"], guest["token"]]
        view = self._call("POST", f"{record.path}/start", tokens[0], {"entropy": "x"}).json()
        while view["status"] == "playing":
            assert record.heads.setdefault(view["version"], view["head"]) == view["head"]
            seat = view["to_move"]
            if view["legal_moves"]:
                view = self._move(record, view, tokens[seat])
            elif seat < len(tokens):
                view = self._call("GET", record.path, tokens[seat]).json()
            else:
                view = self._after(record, view["version"], tokens[0])
        assert view["status"] == "finished"
        record.history = self._call("GET", f"{record.path}/history", None).content

    def _move(self, record, view, token):
        if not self.enough:
            time.sleep(THINKING_SECONDS)
        if self.rng.random() < 0.1:
            text = f"remark {len(record.chats)}"
            self._call("POST", f"{record.path}/chat", token, {"text": text})
            record.chats.append(text)
        body = {"ply": view["ply"], "move": self.rng.choice(view["legal_moves"])}
        answer = self._call("POST", f"{record.path}/moves", token, body).json()
        record.moves.append({"seat": view["you"], **body})
        self.answers += 1
        return answer

    def _after(self, record, version, token):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            view = self._call("GET", f"{record.path}?after={version}&wait=2", token).json()
            if view["version"] > version:
                return view
        raise AssertionError(f"{record.path} has stalled at version {version}")

    def _call(self, method, path, token, body=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        if method == "POST" and not path.endswith("/moves"):
            headers["Idempotency-Key"] = str(uuid.uuid4())
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline and not self.gave_up:
            url = random.choice(self.urls) + path
            try:
                answer = self.http.request(method, url, json=body, headers=headers)
            except httpx.TransportError:
                pass
            else:
                if answer.status_code != 503:
                    assert answer.is_success, f"{method} {path}: {answer.text}"
                    return answer
            time.sleep(0.1)
        raise AssertionError(f"{method} {path} was never answered")
