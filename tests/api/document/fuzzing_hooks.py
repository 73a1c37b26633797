"""What Schemathesis cannot work out from a document: which token goes with which table.

Tables that it creates itself get their host's token. Most ids that it makes up are swapped for
tables in every status, so that its requests get past 404 and 401 to the rules. A call that is for
players gets a player's token, and so does half of what is for anybody.
"""

import functools
import itertools
import os
import random
import re
from pathlib import Path

import schemathesis
from schemathesis.core.failures import AcceptedNegativeData, ServerError
from schemathesis.openapi.checks import RejectedPositiveData

from drey.cli.collector import tune_garbage_collector
from drey.domain.catalog import GAMES
from tests.api.client import Api, abandon, ok, play
from tests.api.players import Player

NO_TOKEN_YET = (
    "authorization_pending",
    "slow_down",
    "access_denied",
    "expired_token",
    "invalid_grant",
)
ANY_TOKEN = "Bearer the-right-one"
WAITS = {str(seconds) for seconds in range(1, 61)}

api = Api(os.environ["DREY_TEST_URL"])
reached = Path(os.environ["DREY_TEST_REACHED"])
dice = random.Random(1)
serial = itertools.count()
turns = itertools.cycle(itertools.product([True, False], GAMES))
hosts = {}
issued = {}
prepared = {}
ann, bob = Player.new(api), Player.new(api, "Bob")
tune_garbage_collector()


def prepare(game, status, purpose=None):
    players = prepared.get((game, status, purpose))
    if players is None or players[0].spectator.view()["status"] != status:
        if status == "waiting":
            players = [api.create(game, GAMES[game].max_seats, name="Host", listed=True)]
        elif status == "finished":
            players = api.people(game, seed=1, options={"goal": 4})  # Soon played and reviewed.
        else:
            players = api.people(game, seed=next(serial), hints=True)
        if status == "finished":
            play(players, 10_000)
        if status == "abandoned":
            play(players, 10)
            abandon(players)
        prepared[game, status, purpose] = players
    return players


def aim(case, name):
    """Gives someone at a prepared table. Every other valid move is swapped for a legal one."""
    game, status = dice.choice([*GAMES]), dice.choice(["waiting", "playing", "abandoned"])
    if name == "make_move" and case.meta.generation.mode.is_positive:
        be_legal, game = next(turns)
        players = prepare(game, "playing", "moves")
        mover = players[players[0].view()["to_move"]]
        view = mover.view()
        move = dice.choice(view["legal_moves"]) if be_legal else case.body["move"]
        case.body = {"ply": view["ply"], "move": move}
        return mover
    if name == "decline_invitation":
        guest = Player.new(api)  # Refused calls leave invitations open, and a player has few.
        return guest.at(Player.new(api).create(invite=[guest.handle]).table)
    if "review" in name:
        game, status = "nuts", "finished"
    elif name == "stream_events":
        status = "abandoned"  # Only the stream of a table that is over comes to an end.
    return dice.choice(prepare(game, status))


def as_player(case, name):
    """Gives a player's token, if the call is to have one, and aims it at what players have."""
    path, body = case.path_parameters or {}, case.body if isinstance(case.body, dict) else {}
    is_valid = case.meta.generation.mode.is_positive
    if "handle" in path and is_valid and dice.randrange(4):
        path["handle"] = ann.handle
    if name == "revoke_token" and str(path.get("token_id")) in issued:
        return issued[str(path["token_id"])]
    if name in ("delete_me", "issue_token", "revoke_token"):
        player = Player.new(api)
        if "token_id" in path and dice.randrange(2):
            path["token_id"] = ok(player.post("/me/tokens", label="Spare"), 201)["id"]
        return player.token
    if name == "claim_seat":
        return Player.new(api).token
    if name == "join_table" and is_valid and dice.randrange(2):
        return Player.new(api).token
    if "tournament" in name:
        return as_organiser(path, name)
    if name == "create_table" and is_valid and "from" in body and dice.randrange(2):
        body["from"] = {"table": prepare("truffles", "abandoned")[0].table, "seat": 0, "ply": 0}
    if name == "create_table" and dice.randrange(2):
        if is_valid and body.get("invite"):
            body["invite"] = [bob.handle]
        return ann.token
    return ann.token if case.path.startswith(("/v1/me", "/v1/seeks")) else None


def as_organiser(path, name):
    """A new one each time, since a player has only a few tournaments."""
    organiser = Player.new(api)
    if "tournament_id" in path and dice.randrange(4):
        terms = {"game": "truffles", "seats": 2, "rounds": 1, "turn_seconds": 600}
        cup = ok(organiser.post("/tournaments", name="Cup", bots=["easy"] * 2, **terms), 201)["id"]
        if name == "list_tournament_tables":
            ok(organiser.post(f"/tournaments/{cup}/start"))
        path["tournament_id"] = cup
    return organiser.token


def complete(operation, token, request):
    """Leaves alone the missing and wrong tokens, and the bad keys, that Schemathesis tries."""
    if token and request.headers.get("Authorization") == ANY_TOKEN:
        request.headers["Authorization"] = f"Bearer {token}"
    key = request.headers.get("Idempotency-Key")
    rules = {parameter["name"]: parameter["schema"] for parameter in operation["parameters"]}
    if key and re.fullmatch(rules["Idempotency-Key"]["pattern"], key):
        # It sends one key with many bodies, which would all end as 422.
        quote = '"' * key.startswith('"')
        request.headers["Idempotency-Key"] = f"{key[:200].rstrip(quote)}-{next(serial)}{quote}"
    return request


@schemathesis.hook
def before_load_schema(context, document):
    """Has each event of a stream checked, which Schemathesis does under OpenAPI 3.2's word."""
    answer = document["paths"]["/v1/tables/{id}/stream"]["get"]["responses"]["200"]
    stream = answer["content"]["text/event-stream"]
    stream["itemSchema"] = stream["x-oai-itemSchema"]
    del stream["schema"]  # Beside an `itemSchema`, it would be taken for that of the whole stream.


@schemathesis.hook
def before_call(context, case, kwargs):
    operation = case.operation.definition.raw
    name, table = operation["operationId"], (case.path_parameters or {}).get("id")
    token = hosts.get(str(table))
    if table and (name == "stream_events" or (token is None and dice.randrange(10))):
        caller = aim(case, name)
        case.path_parameters["id"], token = caller.table, caller.token
    kwargs["auth"] = functools.partial(complete, operation, as_player(case, name) or token)
    query = case.query or {}
    waits = "wait" in query or (name == "get_table" and "after" in query)
    if waits and str(query.get("wait", 1)) in WAITS:
        query["wait"] = 0


@schemathesis.hook
def after_call(context, case, response):
    is_json = response.headers.get("content-type") == ["application/json"]
    body = response.json() if is_json and response.content else {}
    if "token" in body and "table" in body:
        hosts.setdefault(body["table"]["id"], body["token"])
    name = case.operation.definition.raw["operationId"]
    if name == "issue_token" and "id" in body:
        issued[body["id"]] = response.request.headers["Authorization"].removeprefix("Bearer ")
    whose = "own" if body.get("id") in hosts else "prepared"
    with reached.open("a") as file:
        print(name, response.status_code, body.get("game"), body.get("status"), whose, file=file)


@schemathesis.hook
def filter_failure(context, failure, case, response):
    """No check is excluded, and four answers are excused.

    Options whose parts contradict each other, such as a deck that does not add up, are refused
    though no schema can foretell it. And on a slow machine the one worker may be too busy for
    hints, for which 503 is the promised answer. OAuth answers every device code that is not
    approved with 400. And among many moves, one that is malformed is refused alone, within a 200.
    """
    if isinstance(failure, ServerError):
        return b'"code":"bots_unavailable"' not in response.content
    if isinstance(failure, AcceptedNegativeData) and case.path == "/v1/me/moves":
        return all(item["status"] == 200 for item in response.json()["items"])
    if not isinstance(failure, RejectedPositiveData):
        return True
    problem = response.json()
    if "error" in problem:
        return problem["error"] not in NO_TOKEN_YET
    # A fault that the schema should have stated is reported with its JSON path.
    return problem["code"] != "invalid_options" or "`$.options" in problem["detail"]
