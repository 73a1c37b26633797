import json

import pytest
from msgspec.structs import replace

from drey.domain.ledger.entries import encode_entry, table_hash
from drey.store.errors import BadCursor
from drey.store.redis import keys
from tests.domain.ratings.results import after, result

pytestmark = pytest.mark.anyio

REGULARS = ["Ann", "Bo", "Cy", "Di", "Ed"]
"""Best first."""
RESULTS = [
    *(
        result(handle, "medium") if game % 10 < 7 - number else result("medium", handle)
        for number, handle in enumerate(REGULARS)
        for game in range(30)
    ),
    result("Lucky", "master"),
]


@pytest.fixture
async def tokens(store):
    """By handle, of a club whose results are in the ledger."""
    entries = [
        encode_entry(replace(each, table_hash=table_hash(str(number)), head="0" * 64))
        for number, each in enumerate(RESULTS)
    ]
    as_program = b'"handle":"Bo","kind":"person"', b'"handle":"Bo","kind":"program"'
    await store.ledger.enter([entry.replace(*as_program) for entry in entries], "origin")
    return {h: (await store.accounts.register(h, "person"))[1] for h in [*REGULARS, "Lucky"]}


async def pages(store, kind=None, limit=2):
    found, cursor = [], None
    while not found or cursor:
        page = await store.leaderboards.page("truffles", kind, cursor, limit)
        found.append([(leader.place, leader.handle) for leader in page.items])
        cursor = page.next
    return found


async def test_settled_players_have_places_and_come_before_a_lucky_newcomer(store, tokens):
    standings = after(*RESULTS)
    assert standings["Lucky"].rating > standings["Ann"].rating
    assert await pages(store) == [
        [(1, "Ann"), (2, "Bo")],
        [(3, "Cy"), (4, "Di")],
        [(5, "Ed"), (None, "Lucky")],
    ]
    assert await pages(store, "program") == [[(1, "Bo")]]
    assert (await store.leaderboards.page("nuts", None, None, 5)).items == []
    with pytest.raises(BadCursor):
        await store.leaderboards.page("truffles", None, "1.Ann", 5)


async def test_places_skip_no_number_for_a_player_who_left_or_is_barred(store, tokens):
    await store.accounts.close(tokens["Ann"])
    await store.accounts.bar("Cy")
    assert await pages(store) == [[(1, "Bo"), (2, "Di")], [(3, "Ed"), (None, "Lucky")]]
    await store.accounts.unbar("Cy")
    assert (await pages(store))[0] == [(1, "Bo"), (2, "Cy")]


async def test_a_damaged_account_is_named_and_touches_no_other_player(other, tokens, raw, caplog):
    raw.xdel(keys.stream("bo", "player"), "1-0")
    assert (await pages(other))[0] == [(1, "Ann"), (2, "Cy")]
    assert "Bo is left off the leaderboard" in caplog.text


async def test_another_models_ratings_are_worked_out_again_before_any_is_read(other, tokens, raw):
    old = json.dumps({"truffles": {"kind": "person", "rating": 2208.0, "course": []}})
    raw.hset(keys.STANDINGS, mapping={"": len(RESULTS), "Ed": old})
    raw.zadd(keys.LEADERBOARDS, {"truffles/*/497792000.Ed": 0})
    assert (await other.ratings.of("Ed"))["truffles"] == after(*RESULTS)["Ed"]
    assert await pages(other, limit=9) == [[*enumerate(REGULARS, 1), (None, "Lucky")]]
