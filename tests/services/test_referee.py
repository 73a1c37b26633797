import asyncio

import pytest

from drey.audit import first_fault
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.domain.table.views import view_of
from drey.domain.terms import HOST
from drey.services.referee import Outcome
from drey.store.errors import KeyReused, NoSuchTable, Unavailable, WrongToken
from drey.store.log.retry_notes import MOST_NOTES
from drey.store.redis import keys
from tests.store.playing import Party, events_of, history_of, started, terms, waiting
from tests.store.servers import Relay

pytestmark = pytest.mark.anyio


async def all_of(calls):
    ends = await asyncio.gather(*calls, return_exceptions=True)
    won = [end for end in ends if isinstance(end, Outcome)]
    return won, [end.cause for end in ends if not isinstance(end, Outcome)]


async def test_a_game_played_through_two_processes_verifies(store, other):
    party = await started(store)
    while not party.table.is_over:
        await party.move(store if party.table.ply % 3 else other)
    history = await history_of(other, party.id)
    assert first_fault(history.splitlines()) is None


async def test_of_many_moves_at_one_ply_one_wins(store, other):
    party = await started(store)
    choices = range(len(party.table.game.legal_moves(party.table.position)))
    assert len(choices) > 1
    won, causes = await all_of(
        (store, other)[n % 2].referee.submit(party.id, *party.next_move(n)) for n in choices
    )
    assert len(won) == 1
    assert set(causes) == {Cause.STALE_PLY}
    assert len(await events_of(store, party.id, "move_made")) == 1


async def test_one_move_sent_many_times_at_once_is_made_once(store, other):
    party = await started(store)
    won, _ = await all_of(
        each.referee.submit(party.id, *party.next_move()) for each in [store, other] * 5
    )
    assert [outcome.table.ply for outcome in won] == [1] * 10
    assert len(await events_of(store, party.id, "move_made")) == 1


async def test_twenty_like_joins_for_the_last_seat_have_one_winner(store, other):
    party = await waiting(store)
    await other.tables.load(party.id)
    won, causes = await all_of(
        each.referee.join(party.id, commands.Join("Guest")) for each in [store, other] * 10
    )
    assert causes == [Cause.TABLE_FULL] * 19
    assert (await other.tables.load(party.id)).holder(won[0].token) == 3


async def test_racing_commands_that_can_all_succeed_all_do(store, other):
    party = await started(store)
    await asyncio.gather(*(party.chat(each, "same") for each in [store, other] * 50))
    assert len(await events_of(store, party.id, "chat_sent")) == 100


async def test_a_stale_cache_refuses_nothing(store, other):
    party = await waiting(store)
    guest = await other.referee.join(party.id, commands.Join("Guest"))
    party.tokens.append(guest.token)
    await party.chat(store, seat=1)
    await party.send(other, commands.Start)
    await party.move(store)
    assert party.table.ply == 1


async def test_a_stale_cache_lets_no_given_up_token_act(store, other):
    party = await waiting(store, people=2)
    await party.send(other, commands.Leave, seat=1)
    with pytest.raises(Refusal) as refused:
        await party.chat(store, seat=1)
    assert refused.value.cause == Cause.TOKEN_REVOKED


async def test_a_cache_that_holds_another_event_at_the_same_version_is_dropped(store, other, raw):
    party = await started(store)
    before = raw.dump(keys.stream(party.id))
    await party.chat(store, "lost in a failover")
    raw.restore(keys.stream(party.id), 0, before, replace=True)
    await party.chat(other, "kept")
    await party.chat(store, "after")
    said = await events_of(store, party.id, "chat_sent")
    assert [event.data.text for event in said] == ["kept", "after"]


async def test_a_token_is_good_at_its_own_table_only(store):
    mine, theirs = await waiting(store), await waiting(store)
    for token in (theirs.tokens[0], "", "\ud800"):
        with pytest.raises(WrongToken):
            await store.referee.submit(mine.id, token, commands.Start)


@pytest.mark.parametrize("table_id", ["a" * 26, "", "../x", "{1}", "\ud800", "a\n", "a" * 999])
async def test_any_other_id_is_no_table(store, table_id):
    with pytest.raises(NoSuchTable):
        await store.referee.join(table_id, commands.Join("Guest"), retry_key="key")
    with pytest.raises(NoSuchTable):
        await store.tables.wait(table_id, 0, 0)


async def test_redis_holds_no_token_and_no_idempotency_key(store, raw):
    made = await store.referee.create(terms(), retry_key="the caller's secret")
    held = repr(raw.xrange(keys.stream(made.table.id))) + repr(raw.keys())
    assert made.token not in held
    assert "caller" not in held


async def test_a_thousand_tables_differ_in_id_token_and_secret_and_fill_every_shard(store):
    made = await asyncio.gather(
        *(store.referee.create(terms(), retry_key=str(n)) for n in range(1000))
    )
    assert len({each.table.terms.commitment for each in made}) == 1000
    assert len({each.token for each in made}) == 1000
    assert len({keys.shard_of(each.table.id) for each in made}) == keys.SHARDS


class TestIdempotencyKeys:
    async def test_a_retried_create_gets_the_first_answer(self, store, other):
        first = await store.referee.create(terms(), retry_key="key")
        await store.referee.submit(first.table.id, first.token, commands.Start)
        again = await other.referee.create(terms(), retry_key="key")
        assert again.token == first.token
        assert view_of(again.table, 0) == view_of(first.table, 0)

    async def test_racing_retries_have_one_effect(self, store, other):
        stores = [store, other] * 4
        made, _ = await all_of(s.referee.create(terms(seats=4), retry_key="key") for s in stores)
        table_id, join = made[0].table.id, commands.Join("Guest")
        joined, _ = await all_of(s.referee.join(table_id, join, retry_key="key") for s in stores)
        assert len(made) == len(joined) == 8
        assert len({(each.token, each.table.head) for each in made + joined}) == 2
        assert (await store.tables.load(table_id)).table.seats_of("human") == [0, 1]

    async def test_a_key_with_other_content_is_refused(self, store):
        made = await store.referee.create(terms(seats=3), retry_key="key")
        party = Party(made.table, [made.token])
        await store.referee.join(party.id, commands.Join("One"), retry_key="key")
        await party.chat(store, "one", retry_key="key")
        for reuse in (
            store.referee.create(terms(seats=4), retry_key="key"),
            store.referee.create(terms(seats=3), seed=1, retry_key="key"),
            store.referee.join(party.id, commands.Join("Two"), retry_key="key"),
            party.chat(store, "two", retry_key="key"),
            party.send(store, commands.Start, retry_key="key"),
        ):
            with pytest.raises(KeyReused):
                await reuse
        assert (await store.tables.load(party.id)).table.version == party.table.version

    async def test_one_key_means_nothing_between_callers_or_tables(self, store):
        party = await started(store)
        await party.chat(store, seat=0, retry_key="key")
        await party.chat(store, seat=1, retry_key="key")
        assert party.table.chats == 2
        tables = [await waiting(store), await waiting(store)]
        joins = [await store.referee.join(t.id, commands.Join("G"), retry_key="k") for t in tables]
        assert joins[0].token != joins[1].token

    async def test_a_leave_that_ended_its_token_can_be_retried(self, store, other):
        party = await waiting(store, people=2)
        first = await party.send(store, commands.Leave, seat=1, retry_key="key")
        await other.referee.join(party.id, commands.Join("Next"))
        assert (await party.send(other, commands.Leave, seat=1, retry_key="key")).head == first.head

    async def test_a_command_that_had_nothing_to_do_does_nothing_when_retried(self, store, other):
        party = await started(store)
        first = await party.send(store, commands.Return, retry_key="key")
        await party.send(store, commands.Leave)
        for each in (store, other):
            assert (await party.send(each, commands.Return, retry_key="key")).head == first.head
        assert (await store.tables.load(party.id)).table.seats[0].controller == "bot"

    async def test_keys_of_commands_with_nothing_to_do_take_bounded_room(self, store, raw):
        party = await started(store)
        for number in range(3 * MOST_NOTES):
            await party.send(store, commands.Return, retry_key=str(number))
        [notes] = set(raw.keys("*retr*"))
        assert raw.llen(notes) == MOST_NOTES
        assert 0 < raw.ttl(notes) <= 86400
        with pytest.raises(KeyReused):
            await party.chat(store, retry_key=str(2 * MOST_NOTES))

    async def test_a_note_of_a_history_that_a_failover_lost_is_forgotten(self, store, raw):
        party = await started(store)
        earlier, version = raw.dump(keys.stream(party.id)), party.table.version
        await party.chat(store)
        await party.send(store, commands.Return, retry_key="key")
        raw.restore(keys.stream(party.id), 0, earlier, replace=True)
        assert (await party.send(store, commands.Return, retry_key="key")).version == version

    async def test_a_refusal_does_not_use_up_its_key(self, store):
        party = await started(store)
        with pytest.raises(Refusal):
            await party.chat(store, "\ud800", retry_key="key")
        assert (await party.chat(store, "fine", retry_key="key")).chats == 1


class TestRematch:
    async def test_all_who_ask_get_one_table_with_the_old_terms_and_seats(self, store, other):
        party = await started(store, people=3, seats=3, turn_seconds=90, hints=True, seed=None)
        old = (await party.abandon(store)).table
        first = await store.rematches.ask(party.id, party.tokens[2])
        rest, _ = await all_of(other.rematches.ask(party.id, t) for t in party.tokens[:2] * 2)
        assert first.holder == HOST
        assert len({each.token for each in rest}) == 2
        assert (await other.rematches.ask(party.id, party.tokens[2])).token == first.token
        new = (await store.tables.load(first.table.id)).table
        assert new.names == old.names
        assert (new.terms.turn_seconds, new.terms.hints, new.terms.seeded) == (90, True, False)
        assert new.terms.options == old.terms.options
        assert new.terms.commitment != old.terms.commitment
        assert (await store.tables.load(party.id)).table.head == old.head

    async def test_a_seat_that_the_host_gave_to_a_stranger_gives_way_to_a_free_one(self, store):
        party = await (await started(store, seats=3)).abandon(store)
        first = await store.rematches.ask(party.id, party.tokens[0])
        await store.referee.submit(first.table.id, first.token, lambda by: commands.Unseat(by, 1))
        await store.referee.join(first.table.id, commands.Join("Stranger", 1))
        second = await store.rematches.ask(party.id, party.tokens[1])
        assert second.table.viewer(second.holder) == 2

    async def test_whoever_left_the_next_table_gets_a_new_token(self, store):
        party = await (await started(store)).abandon(store)
        await store.rematches.ask(party.id, party.tokens[0])
        left = await store.rematches.ask(party.id, party.tokens[1])
        await store.referee.submit(left.table.id, left.token, commands.Leave)
        back = await store.rematches.ask(party.id, party.tokens[1])
        stored = await store.tables.load(back.table.id)
        assert stored.table.viewer(stored.holder(back.token)) == 1
        with pytest.raises(Refusal):
            stored.holder(left.token)

    async def test_it_needs_a_table_that_is_over(self, store):
        party = await started(store)
        with pytest.raises(Refusal) as refused:
            await store.rematches.ask(party.id, party.tokens[0])
        assert refused.value.cause == Cause.WRONG_STATUS


class TestOnTheWire:
    @pytest.fixture
    async def relay(self, redis_url):
        async with Relay(redis_url) as relay:
            yield relay

    async def test_a_move_at_a_cached_table_takes_one_round_trip(self, relay, open_store):
        store = await open_store(relay.url)
        party = await started(store)
        relay.trips = 0
        for _ in range(10):
            await party.move(store)
        assert relay.trips == 10

    async def test_moves_at_many_tables_share_a_round_trip(self, relay, open_store):
        store = await open_store(relay.url)
        parties = [await started(store) for _ in range(16)]
        relay.trips = 0
        await asyncio.gather(*(party.move(store) for party in parties))
        assert relay.trips <= 2

    async def test_an_append_whose_reply_is_lost_is_not_made_twice(self, relay, open_store, other):
        store = await open_store(relay.url)
        await waiting(store)
        relay.replies_to_lose = 1
        party = await waiting(store, seats=4)
        relay.replies_to_lose, relay.on_loss = 1, lambda: party.chat(other, "meanwhile")
        joined = await store.referee.join(party.id, commands.Join("Guest"))
        await store.tables.load(party.id)
        relay.replies_to_lose = 1
        await party.chat(store, "mine")
        assert relay.replies_to_lose == 0
        stored = await other.tables.load(party.id)
        assert stored.table.seats_of("human") == [0, 1]
        assert stored.holder(joined.token) == joined.holder
        said = await events_of(other, party.id, "chat_sent")
        assert [event.data.text for event in said] == ["meanwhile", "mine", "meanwhile"]

    async def test_a_silent_redis_is_unavailable_and_the_retry_finds_the_move(
        self, relay, open_store, other
    ):
        party = await started(other)
        store = await open_store(relay.url)
        await store.tables.load(party.id)
        await store.link.close()
        store.link.timeout, relay.is_mute, relay.trips = 0.3, True, 0
        with pytest.raises(Unavailable):
            await party.move(store)
        assert relay.trips <= 1
        await party.move(other)
        assert len(await events_of(other, party.id, "move_made")) == 1

    async def test_a_caller_who_goes_away_harms_nobody_in_the_batch(self, store):
        parties = [await started(store) for _ in range(6)]
        moves = [asyncio.create_task(party.move(store)) for party in parties]
        await asyncio.sleep(0)
        moves[2].cancel()
        await asyncio.wait(moves)
        assert [party.table.ply for party in parties] == [1, 1, 0, 1, 1, 1]
