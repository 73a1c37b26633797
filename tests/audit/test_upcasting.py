"""A later Drey reads and audits today's histories, through steps that only this test has."""

import pytest

from drey.audit import verify
from drey.domain.catalog import GAMES
from drey.domain.record import codec
from drey.domain.table import opening
from drey.domain.table.evolve import fold
from tests.audit.forging import first, found, parsed, resealed
from tests.audit.tables import brief


def rename_message(kind, data):
    if kind == "chat_sent" and "message" in data:
        return {("text" if key == "message" else key): value for key, value in data.items()}
    return data


def add_clever(kind, data):
    if kind == "table_created":
        return data | {"options": data["options"] | {"clever": False}}
    return data


@pytest.fixture
def old():
    """Events from before chat's `message` became `text`, and before there was a `clever`."""
    events = parsed(brief("truffles"))
    del events[0]["data"]["options"]["clever"]
    chat = first(events, "chat_sent")["data"]
    chat["message"] = chat.pop("text")
    return events


@pytest.fixture
def later(old, monkeypatch):
    version, rules = codec.FORMAT_VERSION, GAMES["truffles"].rules_version
    monkeypatch.setitem(codec.FORMAT_STEPS, version, rename_message)
    monkeypatch.setattr(GAMES["truffles"], "upcasters", {rules: add_clever})
    monkeypatch.setattr(codec, "FORMAT_VERSION", version + 1)
    monkeypatch.setattr(opening, "FORMAT_VERSION", version + 1)
    monkeypatch.setattr(GAMES["truffles"], "rules_version", rules + 1)


@pytest.mark.usefixtures("later")
def test_old_events_decode_in_todays_shape_with_their_own_hashes(old):
    events = list(codec.decode_events(resealed(old).splitlines()))
    assert (events[0].data.format, events[0].data.rules) == (2, 2)
    assert [e.data for e in events[1:-1]] == [e.data for e in brief("truffles").events[1:-1]]
    assert fold(events).head == old[-1]["hash"]


@pytest.mark.usefixtures("later")
def test_an_old_history_verifies_to_the_head_that_it_was_written_with(old):
    assert verify(resealed(old)).table.head == old[-1]["hash"]


@pytest.mark.usefixtures("later")
def test_an_old_shape_does_not_pass_in_a_history_that_claims_todays_versions(old):
    old[0]["data"].update(format=2, rules=2)
    old[0]["data"]["options"]["clever"] = False
    assert found(verify(resealed(old)))[:2] == ("failed", first(old, "chat_sent")["version"])


def test_with_no_step_an_old_shape_is_refused(old):
    line = resealed(old).splitlines()[first(old, "chat_sent")["version"] - 1]
    with pytest.raises(codec.Undecodable, match="message"):
        codec.decode_event(line, "truffles")


@pytest.mark.parametrize("terms", [{"format": 0}, {"format": 99}, {"rules": 0}, {"game": "go"}])
def test_a_version_that_no_step_leads_from_is_refused(old, terms):
    old[0]["data"].update(terms)
    with pytest.raises(codec.UnknownVersion):
        codec.decode_event(resealed(old).splitlines()[0], None)


def test_an_event_is_read_by_the_game_of_its_table_alone(old):
    line = resealed(old).splitlines()[first(old, "move_made")["version"] - 1]
    assert codec.decode_event(line, "truffles").type == "move_made"
    for game, cause in (("nuts", "place_pig"), (None, "begins with `table_created`")):
        with pytest.raises(codec.Undecodable, match=cause):
            codec.decode_event(line, game)


def test_every_earlier_version_has_its_step():
    assert set(codec.FORMAT_STEPS) == set(range(1, codec.FORMAT_VERSION))
    for game in GAMES.values():
        assert set(game.upcasters) == set(range(1, game.rules_version))
