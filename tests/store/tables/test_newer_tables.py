"""An operator who goes back to an earlier version meets tables that a later one wrote."""

import hashlib
import json

import pytest

from drey.domain.record import codec
from drey.domain.record.events import canonical
from drey.domain.record.facts import Identity
from drey.store.errors import Damaged, TooNew
from drey.store.redis import keys
from tests.store.playing import caught_up, eventually, started, waiting

pytestmark = pytest.mark.anyio

NOVELTIES = {
    "a game": lambda events: events[0]["data"].update(game="pebbles"),
    "a format": lambda events: events[0]["data"].update(format=99),
    "rules": lambda events: events[0]["data"].update(rules=99),
    "a kind of event": lambda events: events[-1].update(type="toast_raised"),
    "a field": lambda events: events[-1]["data"].update(hat="tall"),
}


def rewrite(raw, table_id, change, *, chained):
    stream = keys.stream(table_id)
    entries = raw.xrange(stream)
    events = [json.loads(fields[b"e"]) for _, fields in entries]
    change(events)
    raw.delete(stream)
    head = ""
    for (entry_id, fields), event in zip(entries, events, strict=True):
        written = event.pop("hash")
        head = hashlib.sha256(head.encode() + canonical(event)).hexdigest() if chained else written
        line = json.dumps(event | {"hash": head}, separators=(",", ":"))
        raw.xadd(stream, fields | {b"e": line}, entry_id)


@pytest.mark.parametrize("novelty", NOVELTIES)
@pytest.mark.parametrize(("chained", "error"), [(True, TooNew), (False, Damaged)])
async def test_what_cannot_be_read_is_damage_only_if_it_breaks_the_chain(
    store, other, raw, novelty, chained, error
):
    party = await waiting(store, listed=True)
    rewrite(raw, party.id, NOVELTIES[novelty], chained=chained)
    with pytest.raises(error):
        await other.tables.load(party.id)
    assert (await other.lobby.page()).tables == []


async def test_only_that_table_waits_until_a_process_can_read_it(
    store, open_store, raw, monkeypatch, caplog
):
    monkeypatch.setattr(keys, "shard_of", lambda id: 0)
    ann = Identity("ann", "person")
    unknown, known = [await started(store, game=game, player=ann) for game in ("nuts", "truffles")]
    await unknown.abandon(store)

    async def listed(by):
        return {table.id for table in (await by.lists.page("ann", "all", None, 9)).tables}

    with monkeypatch.context() as without_nuts:
        without_nuts.setattr(codec, "GAMES", {"truffles": codec.GAMES["truffles"]})
        await caught_up(ignorant := await open_store())
        assert (await ignorant.ledger.checkpoint()).size == 1
        assert await listed(ignorant) == {known.id}
    [line] = caplog.messages
    assert f"table {unknown.id} waits" in line
    assert "'nuts'" in line

    async with store.following.running():
        await eventually(lambda: not raw.exists(keys.SET_ASIDE))
    assert (await store.ledger.checkpoint()).size == 3
    assert await listed(store) == {known.id, unknown.id}
    assert (await store.feeds.page("ann", None, 9)).items[-1].type == "ended"
    monkeypatch.setattr(codec, "GAMES", {"truffles": codec.GAMES["truffles"]})
    assert await listed(await open_store()) == {known.id}
