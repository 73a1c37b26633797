"""Leases, and who waits for whom."""

from drey.domain.table import commands
from drey.store.redis import keys
from drey.store.redis.batching import Batcher
from drey.workers import dispatcher, shares
from drey.workers.dispatcher import LEASE
from tests.store.playing import started


def plies(bench, parties):
    return [bench.table(party).ply for party in parties]


def test_a_lost_lease_is_taken_again_when_it_ends_and_no_sooner(paced, later):
    party = paced.bot_table()
    later(1000)
    assert len(paced.lease()) == 1
    paced.wait(party.chat(paced.store))
    later(LEASE - 1)
    assert not paced.drain()
    later(1)
    assert paced.drain()
    assert paced.table(party).ply == 1


def test_a_search_that_outlasts_many_leases_is_made_once(paced, bench_with, later, searches):
    party, other = paced.bot_table(bot_level="master"), bench_with(bot_delay=1)
    later(1000)
    paced.until(lambda: searches.running)
    for _ in range(5):
        later(LEASE - 1)
        paced.wait(paced.worker.shifts.round())
        assert not other.drain()
    searches.may_end = 1
    paced.drain()
    assert (paced.table(party).ply, len(searches.seeds)) == (1, 1)


def test_a_search_is_dropped_when_its_table_ends(bench, later, searches):
    party = bench.bot_table(bot_level="master")
    bench.until(lambda: searches.running)
    bench.wait(party.send(bench.store, commands.Abandon))
    later(LEASE // 2)
    bench.until(lambda: not searches.running)


def test_a_worker_that_stops_hands_its_search_over_at_once(bench, bench_with, searches):
    party = bench.bot_table(bot_level="master")
    bench.until(lambda: searches.running)
    bench.wait(bench.worker.shifts.hand_over())
    assert [mark.subject for mark in bench_with().lease()] == [party.id]


def test_short_turns_and_deadlines_pass_long_searches_whoever_they_belong_to(
    bench, later, searches
):
    heavy = [bench.bot_table("Ann", bot_level="master") for _ in range(5)]
    bench.until(lambda: searches.running)
    light = [bench.bot_table(caller) for caller in ("Ann", "Bo")]
    timed = bench.wait(started(bench.store, turn_seconds=1))
    later(1000)
    bench.until(lambda: all(plies(bench, light)) and bench.facts(timed, "turn_timed_out"))
    assert plies(bench, heavy) == [0] * 5


def test_each_caller_has_one_long_search_on_each_worker(bench, bench_with, searches):
    for caller in ("Ann",) * 6 + ("Bo",):
        bench.bot_table(caller, bot_level="master")
    for worker, running in ((bench, 2), (bench_with(), 3)):
        worker.until(lambda running=running: searches.running == running)
        for _ in range(5):
            worker.look()
            worker.wait(worker.worker.shifts.round())
        assert searches.running == running
    assert bench.wait(bench.store.agendas.depths())["people"] == 4


def test_a_turn_is_left_for_a_moment_to_its_shards_worker_unless_that_is_busy(
    bench_with, later, searches, monkeypatch
):
    monkeypatch.setattr(dispatcher, "HEAD_START", 50)
    pair = sorted((bench_with(), bench_with()), key=lambda bench: bench.worker.dispatcher.name)
    for bench in pair:
        bench.look()
    shard = keys.shard_of(pair[0].bot_table(bot_level="master").id)
    own, other = pair[shard % 2], pair[1 - shard % 2]
    assert (own.look(), other.look()) == ([("people", shard)], [])
    later(50)
    assert other.look() == [("people", shard)]
    own.until(lambda: searches.running)
    own.wait(own.worker.shifts.round())
    while keys.shard_of(own.bot_table().id) % 2 != shard % 2:
        pass
    assert own.look() == []
    later(50)
    assert own.look()


def test_a_callers_tables_take_turns_oldest_first(bench, later, searches):
    parties = []
    for _ in range(4):
        parties.append(bench.wait(started(bench.store, people=0, name=None, bot_level="master")))
        later(1)
    for made in range(1, 9):
        searches.may_end = 1
        bench.until(lambda made=made: sum(plies(bench, parties)) == made)
        assert plies(bench, parties) == [(made + 3 - place) // 4 for place in range(4)]
        later(1)


def test_more_callers_than_there_is_room_for_take_turns(paced, later, searches):
    callers = range(shares.LONG_TURN.room + 1)
    crowd = [paced.bot_table(f"{n}", bot_level="master") for n in callers for _ in range(3)]
    later(1)
    last = paced.bot_table("last", bot_level="master", seed="its own")
    later(1000)
    paced.until(lambda: searches.running == shares.LONG_TURN.room)
    for made in range(1, len(callers) + 3):
        searches.may_end = 1
        paced.until(lambda made=made: sum(plies(paced, [*crowd, last])) == made)
        assert searches.running <= shares.LONG_TURN.room
    assert paced.wait(paced.store.tables.load(last.id)).secret.bot_seed(0) in searches.seeds


def test_turns_that_are_due_together_share_their_round_trips(paced, later, searches, monkeypatch):
    parties = [paced.bot_table() for _ in range(20)]
    later(1000)
    appends, exchange = [], Batcher._exchange

    def counting(batcher, batch, *rest):
        appends.append(sum(b'"by":"bot"' in str(sent).encode() for sent, _ in batch))
        return exchange(batcher, batch, *rest)

    monkeypatch.setattr(Batcher, "_exchange", counting)
    monkeypatch.setattr("drey.workers.shift._SEARCH_SECONDS", 60)
    monkeypatch.setattr("drey.workers.shift._STRAGGLER_SECONDS", 60)
    paced.drain()
    assert plies(paced, parties) == [1] * 20
    assert max(appends) == 20
