"""An operator who goes back to an earlier version meets tables that a later one wrote."""

import hashlib
import json

import pytest

from drey.domain.record.events import canonical
from drey.store.errors import Damaged, TooNew
from drey.store.redis import keys
from tests.store.playing import waiting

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
