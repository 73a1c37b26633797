"""A bot for any game, in the standard library alone: python bot.py http://HOST:PORT TABLE_ID"""

import hashlib
import http.client
import json
import random
import secrets
import sys
import time
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

if len(sys.argv) != 3:
    sys.exit(__doc__)

TABLE = f"{sys.argv[1]}/v1/tables/{sys.argv[2]}"
ENTROPY = secrets.token_hex(32)
RECEIPT = Path(f"receipt-{secrets.token_hex(4)}.json")
DROPPED = (OSError, http.client.HTTPException)
headers = {"Content-Type": "application/json"}


def call(route="", body=None):
    """Tries until it is answered. The key makes a second try of a POST harmless."""
    key = {"Idempotency-Key": secrets.token_urlsafe()}
    request = Request(TABLE + route, body and json.dumps(body).encode(), headers | key)
    while True:
        try:
            with urlopen(request, timeout=30) as answer:
                return json.load(answer)
        except HTTPError as problem:
            if problem.code == 409 and route in ("/moves", "/cut"):
                return call()  # The table moved on without us, as when our time ran out.
            if "Retry-After" not in problem.headers:
                sys.exit(json.load(problem)["detail"])
            time.sleep(int(problem.headers["Retry-After"]))
        except DROPPED:
            time.sleep(1)


def versions(last):
    """The version of each event after `last`, once and in order, however often the line drops."""
    while True:
        resume = Request(f"{TABLE}/stream", None, headers | {"Last-Event-ID": str(last)})
        try:
            with urlopen(resume, timeout=45) as stream:
                for line in stream:
                    if line.startswith(b"data:") and line.endswith(b"\n"):
                        yield (last := json.loads(line[5:])["version"])
        except DROPPED:
            pass
        time.sleep(1)
        yield call()["version"]  # Exits with the reason if the seat is no longer ours.


def cut(view):
    """Pledges, or reveals. The receipt proves afterwards that nobody chose the deal."""
    if view["cut"]["step"] == "pledge":
        return call("/cut", {"pledge": hashlib.sha256(ENTROPY.encode()).hexdigest()})
    seen = {"table": view["id"], "seat": view["you"], "version": view["version"]}
    RECEIPT.write_text(json.dumps(seen | {"head": view["head"], "entropy": ENTROPY}))
    return call("/cut", {"entropy": ENTROPY})


joined = call("/seats", {"name": "Example bot", "cut": True})
headers["Authorization"] = f"Bearer {joined['token']}"
view = joined["table"]
news = versions(view["version"])
while view["ending"] is None:
    if view["cut"] and view["you"] in view["cut"]["awaited"]:
        view = cut(view)
    elif view["legal_moves"]:
        view = call("/moves", {"ply": view["ply"], "move": random.choice(view["legal_moves"])})
    elif next(news) > view["version"]:
        view = call()
print(f"Seat {view['you']}: the table is {view['status']}, with the result {view['result']}")
print(f"drey verify {TABLE} --receipt {RECEIPT}")
