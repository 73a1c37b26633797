"""What a seat's own key settles, against an operator who holds the server's."""

import pytest

from drey.audit import verify
from drey.domain.table import commands
from tests.audit.forging import first, found, inserted, parsed, resealed
from tests.audit.signing import ANN, BO, SigningTable
from tests.audit.tables import TURN_SECONDS, brief
from tests.cli.auditing import drey, saved


def ended(table="one", moves=6):
    return SigningTable(table).played(moves).resigned()


def test_the_report_says_who_signed_and_why_a_bot_played_for_them(tmp_path):
    local = SigningTable("one").played(4)
    while local.table.to_move != 0:
        local.played(1)
    local.now += TURN_SECONDS * 1000
    [timeout], late = local.submit(commands.TimeOut()), local.table.ply
    local.played(8)
    [leaving] = local.submit(commands.Leave(local.holder(0), local.signed_act(0, "leave")))
    report = verify(local.played(12).resigned(1).history(), player_keys=ANN.public_key)
    ann, bo = report.table.signed
    assert [(each.reason, each.version) for each in ann.stand_ins] == [
        ("timeout", timeout.version),
        ("left", leaving.version),
    ]
    stood_in = sum(len(each.plies) for each in ann.stand_ins)
    assert (ann.stand_ins[0].plies[0], stood_in) == (late, report.table.bot_moves)
    assert (ann.moves + bo.moves + stood_in, ann.acts) == (report.table.moves, 1)
    assert (report.verdict, bo.stand_ins, bo.resigned) == ("sound", [], "asked")

    key = saved(tmp_path, f"{ANN.public_key.upper()}\r\n".encode("utf-16"))
    text = drey("verify", "-", "--player-key", key, stdin=local.history()).stdout
    assert f"(Ann) signed {ann.moves} moves with {ANN.public_key}, a key that was given" in text
    assert f"as it signed that it left at version {leaving.version}" in text


def test_a_key_that_no_seat_had_fails_and_one_that_signed_nothing_proves_nothing():
    assert verify(brief().history(), player_keys=ANN.public_key).fault.kind == "player_key"
    history = ended(moves=0).history()
    assert verify(history, player_keys=ANN.public_key).verdict == "sound"
    assert verify(history, player_keys=[ANN.public_key, BO.public_key]).verdict == "unproven"


def test_a_server_that_strips_a_seats_key_is_caught_by_the_key():
    local = ended()
    events = parsed(local)
    for event in events[:-1]:
        event["data"].pop("signature", None)
        event["data"].pop("public_key", None)
    history = resealed(events, local.secret)
    assert verify(history).verdict == "sound"
    assert verify(history, player_keys=ANN.public_key).fault.kind == "player_key"


@pytest.mark.parametrize(
    ("kind", "data"),
    [
        ("seat_resigned", {"reason": "asked"}),
        ("seat_handed_over", {"reason": "left"}),
        ("abandon_asked", {}),
    ],
)
@pytest.mark.parametrize("borrows", [False, True])
def test_a_server_cannot_invent_a_resignation_a_leaving_or_a_wish(kind, data, borrows):
    local = ended()
    events = parsed(local)
    borrowed = {"signature": first(events, "move_made", seat=0)["data"]["signature"]}
    version = inserted(events, events[-2], kind, seat=0, **data, **(borrowed if borrows else {}))
    assert found(verify(resealed(events, local.secret))) == ("failed", version, "seat_signature")


def test_a_secret_key_that_is_given_by_mistake_is_never_printed():
    secret, stranger = ANN.derive("drey/signing").hex(), "ab" * 32
    own, other = (verify(ended().history(), player_keys=key) for key in (secret, stranger))
    assert (own.verdict, other.verdict) == ("unreadable", "failed")
    assert ANN.public_key in own.fault.detail
    assert secret not in str(own)
    assert stranger not in str(other)
