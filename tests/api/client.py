"""A client that knows no rules, and holds everything that it receives to the document."""

import contextlib
import json
import random
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.api.contract import check_answer, conforming
from tests.waiting import PATIENCE


def new_key():
    return {"Idempotency-Key": str(uuid.uuid4())}


def ok(response, status=200):
    assert response.status_code == status, response.text
    return response.json()


def refused(response):
    """The status and the code of a problem."""
    assert response.headers["content-type"] == "application/problem+json", response.text
    return response.status_code, response.json()["code"]


def events_in(lines):
    """The events of a server-sent stream, as they come."""
    fields = {}
    for line in lines:
        if line:
            name, _, value = line.partition(": ")
            fields[name] = value
            continue
        if "data" in fields:
            event = conforming("Event", json.loads(fields["data"]))
            assert fields["id"] == str(event["version"])
            yield event
        fields = {}


class Api(httpx.Client):
    def __init__(self, url, **settings):
        super().__init__(
            base_url=url,
            timeout=PATIENCE,
            trust_env=False,
            verify=False,  # Plain HTTP: loading the certificate store would only cost time.
            limits=httpx.Limits(max_connections=None),
            event_hooks={"response": [check_answer]},
            **settings,
        )

    def create(self, game="truffles", seats=2, **terms):
        body = {"game": game, "seats": seats, "bot_level": "easy", **terms}
        return self.admitted(self.post("/v1/tables", json=body))

    def admitted(self, response):
        answer = ok(response, 201)
        return Caller(self, answer["table"]["id"], answer["token"])

    def people(self, game="truffles", seats=2, **terms):
        """A table in play with a person in every seat. Seat 0 is the host's, and moves first."""
        host = self.create(game, seats, name="Seat 0", **terms)
        players = [host, *(host.join(f"Seat {seat}") for seat in range(1, seats))]
        ok(host.post("start", first_seat=0))
        return players


class Caller:
    """Someone at one table: with a token, or a spectator."""

    def __init__(self, api, table, token=None):
        self.api = api
        self.table = table
        self.token = token
        self.path = f"/v1/tables/{table}"
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    @property
    def spectator(self):
        return Caller(self.api, self.table)

    def through(self, api):
        return Caller(api, self.table, self.token)

    def get(self, route="", headers=None, **query):
        path = f"{self.path}/{route}".rstrip("/")
        return self.api.get(path, params=query, headers=self.headers | (headers or {}))

    def post(self, route, headers=None, **body):
        headers = self.headers | (headers or {})
        return self.api.post(f"{self.path}/{route}", json=body or None, headers=headers)

    def delete(self, route):
        return self.api.delete(f"{self.path}/{route}", headers=self.headers)

    def view(self, **query):
        return ok(self.get(**query))

    def join(self, name, **more):
        return self.api.admitted(self.spectator.post("seats", name=name, **more))

    def move(self, view=None, choice=0):
        view = view or self.view()
        return self.post("moves", ply=view["ply"], move=view["legal_moves"][choice])

    def events(self, **query):
        found, page = [], {"next": query.pop("after", 0)}
        while page["next"] is not None:
            page = ok(self.get("events", after=page["next"], **query))
            found += page["items"]
        return found

    def listen(self, last=None, **query):
        """A context that holds the stream's response."""
        headers = self.headers | ({} if last is None else {"Last-Event-ID": str(last)})
        return self.api.stream("GET", f"{self.path}/stream", params=query, headers=headers)

    @contextlib.contextmanager
    def stream(self, last=None, **query):
        with self.listen(last, **query) as response:
            assert response.status_code == 200
            yield events_in(response.iter_lines())

    def wait_for(self, condition):
        view = self.view()
        while not condition(view):
            later = self.view(after=view["version"], wait=60)
            assert later["version"] > view["version"], "the table has stalled"
            view = later
        return view

    def my_turn(self):
        return self.wait_for(lambda view: view["legal_moves"] or view["ending"])

    def play_out(self, seed=0):
        """Plays at random against whoever else is moving, and gives the last view."""
        dice, view = random.Random(seed), self.my_turn()
        while not view["ending"]:
            view = ok(self.move(view, dice.randrange(len(view["legal_moves"]))))
            if not view["legal_moves"]:
                view = self.my_turn()
        return view


def play(players, moves, seed=0):
    """Makes so many random moves at a table of people, or as many as the game has left."""
    dice, view = random.Random(seed), players[0].view()
    while moves and not view["ending"]:
        mover = players[view["to_move"]]
        view = view if view["legal_moves"] else mover.view()
        view = ok(mover.move(view, dice.randrange(len(view["legal_moves"]))))
        moves -= 1
    return view


def abandon(players):
    return [ok(player.post("abandon")) for player in players][-1]


def metric(api, name, **labels):
    """The sum of the samples that have this name and these labels."""
    families = text_string_to_metric_families(api.get("/metrics").text)
    samples = (sample for family in families for sample in family.samples)
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


def open_streams(api):
    return metric(api, "drey_open_streams")


def at_once(calls):
    """The results of these calls, which all set off together."""
    line = threading.Barrier(len(calls))

    def run(call):
        line.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))
