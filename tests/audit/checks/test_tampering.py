"""Without the server's key, no change to a history goes unnoticed."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from drey.audit import verify
from drey.domain.record.signing import ServerKey
from tests.audit.forging import first, found, parsed, places, resealed, written
from tests.audit.tables import EVERY_GAME, KEY, brief, eventful

VALUES = st.sampled_from([None, True, False, 0, 1, -1, 7, "", "x", "human", [], [0], {}])


def change(events, place, data):
    event = events[place]
    # Another format is refused as unreadable, since it might be hashed in another way.
    choices = [(holder, key) for holder, key in places(event) if key != "format"]
    holder, key = choices[data.draw(st.integers(0, len(choices) - 1))]
    how = data.draw(st.sampled_from(["replace", "remove", "add"]))
    if how == "replace":
        holder[key] = data.draw(VALUES.filter(lambda value: repr(value) != repr(holder[key])))
    elif how == "remove":
        del holder[key]
    elif isinstance(holder, dict):
        holder["extra"] = data.draw(VALUES)
    else:
        holder.append(data.draw(VALUES))
    return place + 1


def drop(events, place, data):
    del events[place]
    return place + 1


def repeat(events, place, data):
    again = data.draw(st.integers(place + 1, len(events)))
    events.insert(again, events[place])
    return again + 1


def swap(events, place, data):
    other = data.draw(st.integers(0, len(events) - 1).filter(lambda other: other != place))
    events[place], events[other] = events[other], events[place]
    return min(place, other) + 1


@pytest.mark.parametrize("tamper", [change, drop, repeat, swap])
@settings(max_examples=50)
@given(game=st.sampled_from(EVERY_GAME), data=st.data())
def test_tampering_with_any_event_fails_at_that_version(tamper, game, data):
    events = parsed(eventful(game))
    version = tamper(events, data.draw(st.integers(0, len(events) - 1)), data)
    assert found(verify(written(events)))[:2] == ("failed", version)


def test_a_change_to_each_single_field_of_a_history_fails_at_its_version():
    events = parsed(brief("truffles"))
    for version, event in enumerate(events, 1):
        for holder, key in [place for place in places(event) if place[1] != "format"]:
            kept, holder[key] = holder[key], "other"
            assert found(verify(written(events)))[:2] == ("failed", version), key
            holder[key] = kept


def test_a_change_that_is_hashed_afresh_fails_at_the_signature():
    events = parsed(brief())
    first(events, "chat_sent")["data"]["text"] = "I cheated"
    assert found(verify(resealed(events, key=None))) == ("failed", len(events), "signature")


def test_a_change_that_is_signed_with_another_key_fails_once_the_key_is_pinned():
    events = parsed(brief())
    first(events, "chat_sent")["data"]["text"] = "I cheated"
    other = ServerKey(b"x" * 32)
    forged = resealed(events, key=other)
    assert "not checked against a known key" in " ".join(verify(forged).warnings)
    assert found(verify(forged, keys=KEY.public_key)) == ("failed", len(events), "key")
    assert verify(forged, keys=[KEY.public_key, other.public_key.upper()]).verdict == "sound"


@pytest.mark.parametrize("respell", [str.upper, lambda text: f"{text} ", lambda text: None])
def test_another_spelling_of_the_signature_does_not_give_a_history_a_second_head(respell):
    events = parsed(brief())
    events[-1]["data"]["signature"] = respell(events[-1]["data"]["signature"])
    assert found(verify(resealed(events, key=None))) == ("failed", len(events), "signature")


def test_two_histories_in_one_file_fail_after_the_first():
    local = brief()
    assert found(verify(local.history() * 2)) == ("failed", len(local.events) + 1, "after_end")
