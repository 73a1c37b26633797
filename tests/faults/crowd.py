"""What the trial's clients share: calls that retry as the API guide says, and their records."""

import random
import time
import uuid
from dataclasses import dataclass, field

import httpx

from drey.domain.table.cut import pledge_of
from tests.waiting import PATIENCE

THINKING_SECONDS = 0.1


@dataclass
class Record:
    """All that was acknowledged at one table."""

    moves: list = field(default_factory=list)
    chats: list = field(default_factory=list)
    heads: set = field(default_factory=set)
    cuts: list = field(default_factory=list)
    receipts: list = field(default_factory=list)

    def note_head(self, view):
        self.heads.add(f"{view['version']}:{view['head']}")


class Records(dict):
    """By table. With a `defaultdict`, two clients that come at once could each get their own."""

    def __missing__(self, table_id):
        return self.setdefault(table_id, Record())


class Crowd:
    def __init__(self, urls, *, can_take_back):
        self.urls = urls
        self.can_take_back = can_take_back
        self.records = Records()
        self.enough = False
        self.has_tournaments = False
        self.steps = 0
        self._gave_up = False
        self.http = httpx.Client(trust_env=False, verify=False, timeout=20)

    def give_up(self):
        self.enough = self._gave_up = True

    def move(self, view, token, rng):
        """The next view, or None if this one had been overtaken."""
        time.sleep(0 if self.enough else THINKING_SECONDS)
        body = {"ply": view["ply"], "move": rng.choice(view["legal_moves"])}
        answer = self.call("POST", f"/tables/{view['id']}/moves", token, body, or_else=(409, 422))
        if not answer.is_success:
            return None
        self.steps += 1
        record = self.records[view["id"]]
        record.moves.append({"seat": view["you"], **body})
        if not self.can_take_back:  # A retry's answer may show later events than its own.
            record.note_head(answer.json())
        return answer.json()

    def cut(self, view, token):
        """Takes the step that this view asks for. The next view, or None if it was too late."""
        seat, record = view["you"], self.records[view["id"]]
        entropy = f"{view['id']} {seat}"
        if view["cut"]["step"] == "pledge":
            body = {"pledge": pledge_of(entropy)}
        else:
            body = {"entropy": entropy}
            place = {"table": view["id"], "seat": seat, "version": view["version"]}
            record.receipts.append({**place, "head": view["head"], **body})
        answer = self.call("POST", f"/tables/{view['id']}/cut", token, body, or_else=[409])
        if not answer.is_success:
            return None
        record.cuts.append({"seat": seat, **body})
        return answer.json()

    def get(self, path, token=None):
        return self.call("GET", path, token).json()

    def items(self, path, token=None):
        page = self.get(f"{path}?limit=100", token)
        yield from page["items"]
        while page["next"]:
            page = self.get(f"{path}?limit=100&cursor={page['next']}", token)
            yield from page["items"]

    def post(self, path, token=None, **body):
        return self.call("POST", path, token, body).json()

    def call(self, method, path, token=None, body=None, or_else=()):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        if method == "POST" and not path.endswith("/moves"):
            headers["Idempotency-Key"] = str(uuid.uuid4())
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline and not self._gave_up:
            url = f"{random.choice(self.urls)}/v1{path}"
            try:
                answer = self.http.request(method, url, json=body, headers=headers)
            except httpx.TransportError:
                pass
            else:
                if answer.status_code != 503:
                    is_expected = answer.is_success or answer.status_code in or_else
                    assert is_expected, f"{method} {path}: {answer.text}"
                    return answer
            time.sleep(0.2)
        raise AssertionError(f"{method} {path} was never answered")
