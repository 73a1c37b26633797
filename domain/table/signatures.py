"""What a seat with a key signs, so that nobody else, the server included, can act for it."""

import re
from typing import Literal

from msgspec import UNSET, UnsetType

from drey.domain.record.events import canonical
from drey.domain.record.signing import is_signed
from drey.domain.refusals import Cause, Refusal
from drey.domain.shapes import Move
from drey.domain.table.state import Table
from drey.domain.terms import Seat

Act = Literal["leave", "resign", "abandon"]

KEY_PATTERN = "^[0-9a-fA-F]{64}$"
SIGNATURE_PATTERN = "^[0-9a-fA-F]{128}$"


def checked_key(public_key: str | UnsetType) -> str | UnsetType:
    if public_key is UNSET:
        return UNSET
    if not re.fullmatch(KEY_PATTERN, public_key):
        raise Refusal(Cause.INVALID_TEXT, "`public_key` is an Ed25519 key as 64 hex digits")
    return public_key.lower()


def of_move(table: Table, seat: Seat, move: Move, signature: str | UnsetType) -> str | UnsetType:
    """The signature to record with the next move, if its seat has a key."""
    return _checked(table, seat, signature, "move", ply=table.ply, move=move)


def of_act(table: Table, seat: Seat, act: Act, signature: str | UnsetType) -> str | UnsetType:
    """Bound to a count and not to the ply, which others move on and a return does not."""
    return _checked(table, seat, signature, act, signed_acts=table.signed_acts.count(seat))


def of_reveal(
    table: Table, seat: Seat, entropy: str, head: str | UnsetType, signature: str | UnsetType
) -> str | UnsetType:
    """With the head that the seat saw, so that it is a deal receipt which anyone can check."""
    if head is UNSET and table.seats[seat].public_key:
        detail = f"seat {seat} has a `public_key`, so it signs its reveal with the view's `head`"
        raise Refusal(Cause.INVALID_SIGNATURE, detail)
    return _checked(table, seat, signature, "cut", entropy=entropy, head=head)


def message(what: str, table_id: str, commitment: str, seat: Seat, **fields: object) -> bytes:
    place = {"table": table_id, "commitment": commitment, "seat": seat}
    return canonical({"label": f"drey {what} 1", **place, **fields})


def _checked(
    table: Table, seat: Seat, signature: str | UnsetType, what: str, **fields: object
) -> str | UnsetType:
    key = table.seats[seat].public_key
    if key is None:
        if signature is UNSET:
            return UNSET
        detail = f"seat {seat} was taken with no `public_key`, so it sends no `signature`"
        raise Refusal(Cause.INVALID_SIGNATURE, detail)
    signed = message(what, table.id, table.terms.commitment, seat, **fields)
    if signature is UNSET:
        detail = f"seat {seat} has a `public_key`, so this needs a `signature`"
    elif re.fullmatch(SIGNATURE_PATTERN, signature) and is_signed(key, signature, signed):
        return signature.lower()
    else:
        detail = f"the `signature` is not by the key of seat {seat}"
    raise Refusal(Cause.INVALID_SIGNATURE, f"{detail} over {signed.decode()}")
