"""What Schemathesis cannot work out from a document: which token goes with which table.

Tables that it creates itself get their host's token. Most ids that it makes up are swapped for
tables in every status, so that its requests get past 404 and 401 to the rules.
"""

import functools
import os
import zlib
from pathlib import Path

import schemathesis
from schemathesis.openapi.checks import RejectedPositiveData

from drey.domain.catalog import GAMES
from tests.api.client import Api, abandon, play

ANY_TOKEN = "Bearer the-right-one"
WAITS = {str(seconds) for seconds in range(1, 61)}

# No check is excluded. These two refusals of schema-valid requests are right, and no schema could
# foretell them: options whose parts contradict each other, and a key that an earlier case used.
BEYOND_A_SCHEMA = ("invalid_options", "idempotency_key_reused")

api = Api(os.environ["DREY_TEST_URL"])
reached = Path(os.environ["DREY_TEST_REACHED"])
hosts = {}
prepared = {}


def prepare(game, status):
    players = prepared.get((game, status))
    if players is None or players[0].spectator.view()["status"] != status:
        if status == "waiting":
            players = [api.create(game, GAMES[game].max_seats, name="Host")]
        else:
            players = api.people(game, seed=len(hosts))
        if status == "abandoned":
            play(players, 10)
            abandon(players)
        prepared[game, status] = players
    return players


@functools.cache
def finished():
    players = api.people("nuts", seed=1, options={"goal": 3})
    play(players, 10_000)
    return players


def aim(case, dice):
    """Points the case at a prepared table, and gives the token to call it with."""
    name = case.operation.definition.raw["operationId"]
    game = list(GAMES)[dice % len(GAMES)]
    status = ("waiting", "playing", "abandoned")[dice // 7 % 3]
    if name in ("make_move", "stream_events"):
        # Only the stream of a table that is over comes to an end.
        status = "playing" if name == "make_move" else "abandoned"
    players = finished() if "review" in name else prepare(game, status)
    case.path_parameters["id"] = players[0].table
    player = players[players[0].spectator.view()["to_move"] or 0]
    if name == "make_move" and case.meta.generation.mode.is_positive:
        view = player.view()
        legal = view["legal_moves"][dice % len(view["legal_moves"])]
        case.body = {"ply": view["ply"], "move": legal if dice // 11 % 2 else case.body["move"]}
    return player.token


@schemathesis.hook
def before_load_schema(context, document):
    """Has each event of a stream checked, which Schemathesis does under OpenAPI 3.2's word."""
    answer = document["paths"]["/v1/tables/{id}/stream"]["get"]["responses"]["200"]
    stream = answer["content"]["text/event-stream"]
    stream["itemSchema"] = stream["x-oai-itemSchema"]


@schemathesis.hook
def before_call(context, case, kwargs):
    table = (case.path_parameters or {}).get("id")
    token = hosts.get(table) if isinstance(table, str) else None
    dice = zlib.crc32(ascii((table, case.body, case.query)).encode())
    is_stream = case.path.endswith("/stream")
    if table and (is_stream or (token is None and dice % 10)):
        token = aim(case, dice)
    for headers in (case.headers, kwargs.get("headers")):
        if token and headers and headers.get("Authorization") == ANY_TOKEN:
            headers["Authorization"] = f"Bearer {token}"
    query = case.query or {}
    if "after" in query and case.path.endswith("}") and str(query.get("wait", 1)) in WAITS:
        query["wait"] = 0


@schemathesis.hook
def after_call(context, case, response):
    is_json = response.headers.get("content-type") == ["application/json"]
    body = response.json() if is_json and response.content else {}
    if "token" in body:
        hosts.setdefault(body["table"]["id"], body["token"])
    name = case.operation.definition.raw["operationId"]
    whose = "own" if body.get("id") in hosts else "prepared"
    with reached.open("a") as file:
        print(name, response.status_code, body.get("game"), body.get("status"), whose, file=file)


@schemathesis.hook
def filter_failure(context, failure, case, response):
    is_refusal = isinstance(failure, RejectedPositiveData)
    return not (is_refusal and response.json()["code"] in BEYOND_A_SCHEMA)
