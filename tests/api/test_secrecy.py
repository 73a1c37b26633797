import asyncio
import hashlib
import itertools
import json
import os
import random
import re

import pytest
from msgspec import UNSET, to_builtins

from drey.domain.catalog import GAMES
from drey.domain.ledger.tiles import ENTRIES, Tile
from drey.domain.record.codec import encode_event
from drey.domain.record.facts import Identity, MoveMade
from drey.domain.record.secret import Secret
from drey.domain.table import commands
from drey.domain.table.local import LocalTable
from drey.domain.terms import HOST
from drey.store import clock
from drey.store.ids import token_hash
from drey.store.log.entries import Entry
from drey.store.log.event_log import Change
from drey.store.settings import StoreSettings
from drey.store.store import Store
from tests.api.client import Caller, abandon, ok, play
from tests.api.players import Player
from tests.conformance.setups import moves_of, setups_of
from tests.conformance.twins import Original
from tests.domain.tables import pledge, reveal

IDS_TIMES_AND_HASHES = re.compile(
    r'"(id|table|request_id|head|hash|at|created_at|updated_at|deadline)":("[^"]*"|\d+)'
)


class SameDeal(Secret):
    """Shuffles as another secret does at a table with no entropy, whatever the cut."""

    def __init__(self, model):
        super().__init__(model.value)
        self.model = model

    def shuffled(self, draw, entropy, items):
        return self.model.shuffled(draw, (), items)


def replayed(model, players=()):
    """The same game under an id of its own, with a cut and hints, and its table at each step."""
    terms = model.table.terms
    create = commands.Create(
        table=os.urandom(13).hex(),
        game=terms.game,
        seats=terms.seats,
        options=terms.options,
        hints=True,
    )
    local = LocalTable(create, SameDeal(model.secret), now=clock.now())
    for seat in range(terms.seats):
        player = Identity(players[seat].handle, "person") if players else UNSET
        local.submit(commands.Join(f"Seat {seat}", player=player, cut=True))
    local.submit(commands.Start(HOST))
    local.steps = [local.table]
    for step, seat in itertools.product((pledge, reveal), range(terms.seats)):
        step(local, seat)
        local.steps.append(local.table)
    for event in model.events:
        if isinstance(event.data, MoveMade):
            local.play(event.data.move)
            local.steps.append(local.table)
    return local


def stored(api, server, local):
    """Puts the table in the server's Redis, and gives a caller for each viewer."""
    table = local.table
    tokens = {seat: os.urandom(16).hex() for seat in range(len(table.seats))}
    issued = {local.holder(seat): token_hash(token) for seat, token in tokens.items()}
    entries = [
        Entry(
            encode_event(event),
            secret=local.secret.value if event.version == 1 else b"",
            token=issued.get(event.version, b""),
        )
        for event in local.events
    ]

    async def write():
        async with Store(StoreSettings(redis_url=server.redis_url)) as store:
            before = None
            for step in local.steps:
                new = entries[before.table.version if before else 0 : step.version]
                after = store.tables.codec.folded(table.id, before, new)
                assert await store.tables.append(table.id, before, Change(new, after))
                before = after

    asyncio.run(write())
    return {viewer: Caller(api, table.id, tokens.get(viewer)) for viewer in (None, *tokens)}


def all_that_is_sent(caller, probes):
    """Status, length and body, from every route that answers for a table in play."""
    view = caller.view()
    version = view["version"]
    answers = [
        caller.get(),
        caller.get(after=version - 1),
        *(
            caller.get(at=at)
            for at in {*range(1, version, 17), *range(max(1, version - 6), version)}
        ),
        caller.get("events", limit=1000),
        caller.get(text=True),
        caller.get("events", limit=1000, text=True),
        *(caller.get(route, seat=0) for route in ("", "events", "stream")),
        caller.get("history"),
        caller.get("review/0"),
        caller.post("review", seat=0),
        caller.post("seats", name="Late"),
        *(caller.post(route) for route in ("start", "return", "rematch", "hints")),
        *(caller.get(route) for route in ("seats", "rematch")),
        *(caller.post(route) for route in ("play-on", "clock")),
        caller.post("unseat", seat=0),
        caller.post("cut", entropy="guess"),
        caller.post("chat", text="hello"),
    ]
    for move, ply in probes:
        if move not in view["legal_moves"] or ply != view["ply"]:
            answers.append(caller.post("moves", ply=ply, move=move))
    with caller.stream() as events:
        streamed = json.dumps(list(itertools.islice(events, version)), separators=(",", ":"))
    sent = [(answer.status_code, len(answer.content), answer.text) for answer in answers]
    return [(*sizes, IDS_TIMES_AND_HASHES.sub("", text)) for *sizes, text in [*sent, [streamed]]]


def some_twins(original, ply):
    """Twins that fool a spectator and the seat to move, who can ask for hints."""
    for _ in range(200):
        for twins in original.twins(ply):
            wanted = [None, twins.one.table.to_move]
            if twins.one.table.ply >= ply and set(wanted) <= set(twins.viewers):
                return twins._replace(viewers=wanted)
    raise AssertionError(f"found no twins at ply {ply}")


@pytest.mark.parametrize("game", GAMES)
def test_twin_tables_send_a_viewer_the_same_bytes_on_every_route(api, server, game):
    dice = random.Random(game)
    setups = [setup for setup in setups_of(game) if setup.seats == 3]
    for setup in setups[:2]:
        original = Original(setup, str(setup), most_plies=80)
        twins = some_twins(original, len(original.moves) // 2)
        one, other = replayed(twins.one), replayed(twins.other)
        assert [e.data for e in one.events[1:]] != [e.data for e in other.events[1:]]
        callers = stored(api, server, one), stored(api, server, other)
        ply = one.table.ply
        probes = [(to_builtins(move), ply) for move in dice.choices(moves_of(game), k=8)]
        # Repeating another seat's secret move must not show whether it was the one made.
        probes += [(to_builtins(made.move), made.ply) for made in original.moves[:ply][-8:]]
        probes = json.loads(json.dumps(probes))
        for viewer in twins.viewers:
            sent = [all_that_is_sent(table[viewer], probes) for table in callers]
            assert sent[0] == sent[1], f"something leaks to {viewer} at {setup}, ply {ply}"
        resigned = [table[one.table.to_move].post("resign") for table in callers]
        assert {answer.status_code for answer in resigned} == {200}
        assert len({IDS_TIMES_AND_HASHES.sub("", answer.text) for answer in resigned}) == 1


@pytest.mark.parametrize("game", GAMES)
def test_twin_tables_give_a_player_the_same_feed_lists_and_profile(api, server, game):
    setup = next(setup for setup in setups_of(game) if setup.seats == 3)
    original = Original(setup, str(setup), most_plies=80)
    twins = some_twins(original, len(original.moves) // 2)
    seat, told = twins.one.table.to_move, []
    for model in (twins.one, twins.other):
        players = [Player.new(api) for _ in range(setup.seats)]
        local, player = replayed(model, players), players[seat]
        stored(api, server, local)
        items, after = [], {}
        while not items or items[-1].get("view", {}).get("ply") != local.table.ply:
            page = ok(player.get("/me/feed", wait=60, text=True, events=True, **after))
            assert page["items"], "the feed has stalled"
            items, after = items + page["items"], {"after": page["next"]}
        assert [item["event"] for item in items if "event" in item] == player.at(
            local.table.id
        ).events(text=True)
        sent = [items, *(ok(player.get(path)) for path in ("/me", "/me/tables"))]
        text = IDS_TIMES_AND_HASHES.sub("", json.dumps(sent, separators=(",", ":")))
        told.append(re.sub(r'"(cursor|table_id)":"[^"]*"|Ann-[0-9a-f]{8}', "", text))
    assert told[0] == told[1]


def test_no_public_door_gives_away_an_unlisted_tables_id_or_who_sat_there(api):
    ann, bob = Player.new(api), Player.new(api, "Bob")
    seats = ann.against(bob)
    play(seats, 4)
    ok(seats[0].post("resign"))
    proof = ok(seats[0].get("proof"))
    ann.comes_to_list([seats[0].table], status="finished")
    size = int(proof["checkpoint"].split()[1])
    tiles = [Tile.holding(ENTRIES, proof[end]["index"], size) for end in ("opened", "closed")]
    doors = ["/metrics", "/v1/tables", "/v1/tournaments", "/v1/games/truffles/leaderboard"]
    doors += [f"/v1/ledger/{tile.path}" for tile in tiles]
    public = b"".join(api.get(door).raise_for_status().content for door in doors)
    assert not [it for it in (seats[0].table, ann.handle, bob.handle) if it.encode() in public]
    for door in (f"/players/{ann.handle}", f"/players/{ann.handle}/tables"):
        assert seats[0].table not in Player.new(api).get(door).raise_for_status().text


@pytest.mark.parametrize("game", GAMES)
def test_the_secret_and_the_salts_are_sent_only_at_the_end_and_tokens_never(api, server, game):
    players = api.people(game, listed=True)
    play(players, 12)
    callers = [*players, players[0].spectator]
    sent = [all_that_is_sent(caller, []) for caller in callers]
    sent += [api.get(path).text for path in ("/v1/tables", "/metrics")]
    commitment = abandon(players)["commitment"]
    history = players[0].get("history").text
    events = [json.loads(line) for line in history.splitlines()]
    secret = events[-1]["data"]["secret"]
    assert hashlib.sha256(bytes.fromhex(secret)).hexdigest() == commitment
    early = str(sent) + server.output
    assert not [hidden for hidden in (secret, *(e["salt"] for e in events)) if hidden in early]
    assert not [player for player in players if player.token in early + history]


@pytest.mark.parametrize("game", GAMES)
def test_legal_moves_go_to_the_seat_to_move_alone(api, game):
    players = api.people(game, 3)
    for step in range(15):
        to_move = play(players, 1, step)["to_move"]
        views = [caller.view() for caller in (*players, players[0].spectator)]
        assert [view["you"] for view in views if view["legal_moves"]] == [to_move]


def blurred(answers):
    """With ids, times, hashes, tokens and handles left out."""
    texts = (IDS_TIMES_AND_HASHES.sub("", answer.text) for answer in answers)
    random_parts = r'[0-9a-f]{64}|"token":"[^"]*"|Ann-[0-9a-f]{8}'
    return [
        (a.status_code, re.sub(random_parts, "", t)) for a, t in zip(answers, texts, strict=True)
    ]


@pytest.mark.parametrize("game", GAMES)
def test_twin_tables_are_alike_through_a_claim_late_chat_a_rematch_and_practice(api, server, game):
    setup = next(setup for setup in setups_of(game) if setup.seats == 3)
    original = Original(setup, str(setup), most_plies=40)
    twins = some_twins(original, len(original.moves) // 2)
    seat, ply, told = twins.one.table.to_move, twins.one.table.ply, []
    for model in (twins.one, twins.other):
        guests, ann = stored(api, server, replayed(model)), Player.new(api)
        me, rival = ann.at(guests[seat].table), guests[(seat + 1) % 3]
        practice = {"from": {"table": me.table, "seat": seat, "ply": ply}}
        sent = [ann.claim(guests[seat]), me.get(text=True), me.get("events", limit=1000)]
        # While the game is in play, none of the doors of a table that is over opens.
        shut = [me.get("chat"), me.delete("rematch"), ann.post("/tables", **practice)]
        assert {answer.status_code for answer in shut} == {409}
        sent += [*shut, ann.claim(rival), me.get()]
        ok(me.move())
        abandon([guests[each] for each in range(3)])
        ok(rival.post("chat", text="Good game"))
        sent += [me.get("chat"), rival.post("rematch"), me.get("rematch"), me.delete("rematch")]
        again = ann.at(ok(made := ann.post("/tables", **practice), 201)["table"]["id"])
        sent += [made, again.get("events", limit=1000, text=True), again.get(at=8)]
        told.append(blurred(sent))
    assert told[0] == told[1]


def test_no_rematch_or_practice_table_shows_strangers_the_unlisted_table_before_it(api):
    ann, bob = Player.new(api), Player.new(api, "Bob")
    seats = ann.against(bob)
    play(seats, 2)
    ok(seats[0].post("resign"))
    start = {"table": seats[0].table, "seat": 0, "ply": 0}
    for made in (seats[0].post("rematch"), api.post("/v1/tables", json={"from": start})):
        stranger = api.admitted(made).spectator
        assert seats[0].table not in str(all_that_is_sent(stranger, []))
