import pytest

from drey.audit import verify
from tests.audit.forging import first, found, inserted, parsed, resealed
from tests.audit.tables import brief

ANN, BO = ({"handle": handle, "kind": "person"} for handle in ("Ann", "Bo"))
HOST_AGAIN = {"seat": 1, "name": "Twin", "host": True, "entropy": None}


def test_a_claim_of_a_guests_seat_is_sound():
    events = parsed(local := brief())
    inserted(events, first(events, "chat_sent"), "seat_claimed", seat=0, player=ANN)
    assert verify(resealed(events, local.secret)).verdict == "sound"


@pytest.mark.parametrize(("seat", "player"), [(0, BO), (0, ANN), (1, ANN), (9, BO)])
def test_no_seat_is_claimed_twice_and_no_player_has_two(seat, player):
    events = parsed(local := brief())
    inserted(events, first(events, "chat_sent"), "seat_claimed", seat=0, player=ANN)
    before = first(events, "chat_sent").copy()
    before["version"] += 1
    version = inserted(events, before, "seat_claimed", seat=seat, player=player)
    assert found(verify(resealed(events, local.secret)))[:2] == ("failed", version)


@pytest.mark.parametrize(
    ("kind", "data"), [("rematch_declined", {"seat": 1}), ("seat_taken", HOST_AGAIN)]
)
def test_only_a_held_seat_is_declined_and_only_a_host_who_left_comes_back(kind, data):
    events = parsed(local := brief())
    version = inserted(events, events[2], kind, **data)
    assert found(verify(resealed(events, local.secret))) == ("failed", version, "rule")
