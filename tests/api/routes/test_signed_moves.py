"""A seat with a key, signing as the format page says and with none of Drey's own code."""

import json

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

import drey
from tests.api.client import ok, refused

KEY = Ed25519PrivateKey.from_private_bytes(bytes(range(32)))
PUBLIC_KEY = KEY.public_key().public_bytes_raw().hex()


def signature(view, what, **fields):
    place = {"table": view["id"], "commitment": view["commitment"], "seat": view["you"]}
    message = {"label": f"drey {what} 1", **place, **fields}
    return KEY.sign(json.dumps(message, sort_keys=True, separators=(",", ":")).encode()).hex()


def signed_move(view):
    move = {"ply": view["ply"], "move": view["legal_moves"][0]}
    return move | {"signature": signature(view, "move", **move)}


def table(api):
    host = api.create(name="Signs", public_key=PUBLIC_KEY.upper())
    guest = host.join("Does not")
    return host, guest, ok(host.post("start", first_seat=0))


def test_a_move_needs_its_own_signature_which_nobody_sees_until_the_end(api):
    host, guest, view = table(api)
    move, elsewhere = signed_move(view), signed_move(table(api)[2])
    assert view["seats"][0]["public_key"] == PUBLIC_KEY
    assert refused(host.move(view)) == (403, "invalid_signature")
    assert refused(host.post("moves", **elsewhere)) == (403, "invalid_signature")
    assert refused(host.post("moves", **move | {"signature": "zz"})) == (400, "invalid_field")
    assert ok(host.post("moves", **move))["ply"] == 1
    assert move["signature"] not in json.dumps(guest.events())
    assert refused(guest.post("resign", signature=move["signature"])) == (403, "invalid_signature")
    ok(guest.post("resign"))
    history = host.get("history")
    assert move["signature"] in history.text
    assert drey.verify(history.content).verdict == "sound"


@pytest.mark.parametrize("act", ["leave", "resign", "abandon"])
def test_going_away_is_signed_too(api, act):
    guest = api.create(name="Host")
    signer = guest.join("Signs", public_key=PUBLIC_KEY)
    ok(guest.post("start", first_seat=0))
    assert refused(signer.post(act)) == (403, "invalid_signature")
    view = ok(signer.post(act, signature=signature(signer.view(), act, signed_acts=0)))
    assert view["seats"][1]["signed_acts"] == 1


def test_a_key_needs_a_seat_and_64_hex_digits(api):
    terms = {"game": "truffles", "seats": 2, "public_key": PUBLIC_KEY}
    assert refused(api.post("/v1/tables", json=terms)) == (400, "invalid_options")
    short = terms | {"name": "Ann", "public_key": PUBLIC_KEY[1:]}
    assert refused(api.post("/v1/tables", json=short)) == (400, "invalid_field")
