"""Plays at random and signs each move: python signing.py http://HOST:PORT TABLE_ID

Afterwards `drey verify --player-key KEY` shows that nobody else moved for this seat.
"""

import json
import random
import secrets
import sys

import httpx
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

key = Ed25519PrivateKey.generate()
public_key = key.public_key().public_bytes_raw().hex()
table = f"{sys.argv[1]}/v1/tables/{sys.argv[2]}"
client = httpx.Client(timeout=70)


def call(method, route="", **more):
    return client.request(method, table + route, **more).raise_for_status().json()


def signed(view, move):
    place = {"table": view["id"], "commitment": view["commitment"], "seat": view["you"]}
    body = {"ply": view["ply"], "move": move}
    message = {"label": "drey move 1", **place, **body}
    # For a move, which has ASCII keys and no floats, this is the form of RFC 8785.
    text = json.dumps(message, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return body | {"signature": key.sign(text.encode()).hex()}


seat = {"name": "Signer", "public_key": public_key, "entropy": secrets.token_hex(16)}
joined = call("POST", "/seats", json=seat)
client.headers["Authorization"] = f"Bearer {joined['token']}"
view = joined["table"]
while view["ending"] is None:
    if view["legal_moves"]:
        view = call("POST", "/moves", json=signed(view, random.choice(view["legal_moves"])))
    else:
        view = call("GET", params={"after": view["version"]})
print(f"drey verify {table} --player-key {public_key}")
