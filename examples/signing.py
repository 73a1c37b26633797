"""Plays at random, and signs its cut and each move: python signing.py http://HOST:PORT TABLE_ID

The command that it prints shows that nobody chose the deal, and nobody else moved for this seat.
"""

import hashlib
import json
import random
import secrets
import sys
from pathlib import Path

import httpx
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

if len(sys.argv) != 3:
    sys.exit(__doc__)

key = Ed25519PrivateKey.generate()
public_key = key.public_key().public_bytes_raw().hex()
entropy = secrets.token_hex(32)
receipt = Path(f"receipt-{public_key[:8]}.json")
table = f"{sys.argv[1]}/v1/tables/{sys.argv[2]}"
client = httpx.Client(timeout=70)


def call(method, route="", **more):
    return client.request(method, table + route, **more).raise_for_status().json()


def signed(view, what, **body):
    place = {"table": view["id"], "commitment": view["commitment"], "seat": view["you"]}
    message = {"label": f"drey {what} 1", **place, **body}
    # With ASCII keys and no floats, this is the form of RFC 8785.
    text = json.dumps(message, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return body | {"signature": key.sign(text.encode()).hex()}


def step_of_cut(view):
    if view["cut"]["step"] == "pledge":
        return {"pledge": hashlib.sha256(entropy.encode()).hexdigest()}
    seen = {"table": view["id"], "seat": view["you"], "version": view["version"]}
    receipt.write_text(json.dumps(seen | {"head": view["head"], "entropy": entropy}))
    return signed(view, "cut", entropy=entropy, head=view["head"])


joined = call("POST", "/seats", json={"name": "Signer", "public_key": public_key, "cut": True})
client.headers["Authorization"] = f"Bearer {joined['token']}"
view = joined["table"]
while view["ending"] is None:
    if view["cut"] and view["you"] in view["cut"]["awaited"]:
        view = call("POST", "/cut", json=step_of_cut(view))
    elif view["legal_moves"]:
        move = random.choice(view["legal_moves"])
        view = call("POST", "/moves", json=signed(view, "move", ply=view["ply"], move=move))
    else:
        view = call("GET", params={"after": view["version"]})
print(f"drey verify {table} --receipt {receipt} --player-key {public_key}")
