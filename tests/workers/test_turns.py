"""Bots' moves, deadlines and idle tables."""

import asyncio
import logging

import msgspec
import pytest

import drey
from drey.ai.bot import Bot
from drey.cli.logs import JsonFormatter
from drey.domain.record.facts import Identity
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.domain.table.filter import seen_by
from drey.services.seeks import Pool
from drey.store import clock
from drey.store.projections.agendas import LEASE
from drey.store.redis import keys
from drey.workers import jobs, turns
from tests.store.playing import events_of, history_of, started, waiting

HOUR = 3_600_000
DAY = 24 * HOUR


def logged(caplog):
    return "\n".join(map(JsonFormatter().format, caplog.records))


def test_a_bots_moves_are_what_a_fresh_bot_makes_of_its_seats_events(paced, bench_with, later):
    party = paced.wait(started(paced.store, people=0, name=None))
    workers = [paced, bench_with(bot_delay=1), paced]
    for n in range(12):
        later(1000)
        assert workers[n % 3].drain()
    stored = paced.wait(paced.store.tables.load(party.id))
    bots, newest = [Bot(0), Bot(1)], stored.table.game.bot_version
    assert stored.table.ply == 12
    for event in paced.wait(events_of(paced.store, party.id)):
        if event.type == "move_made":
            made = event.data
            assert made.move == bots[made.seat].choose("easy", stored.secret.bot_seed(made.ply))
            assert (made.by, made.bot_version, made.fallback) == ("bot", newest, msgspec.UNSET)
        for bot in bots:
            bot.observe(seen_by(bot.seat, event))


def test_a_bot_is_told_each_event_once_and_a_finished_game_leaves_nothing_due(
    bench, raw, monkeypatch, searches
):
    told, observe = [], Bot.observe
    monkeypatch.setattr(
        Bot, "observe", lambda b, e: (told.append((b.seat, e.version)), observe(b, e))
    )
    party = bench.table_of("Ann", people=0, name=None)
    bench.drain()
    assert bench.table(party).status == "finished"
    assert len(told) == len(set(told)) > bench.table(party).version
    assert raw.keys("drey:*:due:*") == raw.keys("drey:*:callers*") == []


def fails(bot, level, seed):
    raise RuntimeError("a hidden card")


def cheats(bot, level, seed):
    return None


@pytest.mark.parametrize(("search", "where"), [(fails, "in fails"), (cheats, "in check_move")])
def test_a_failed_search_gives_a_legal_move_marked_as_a_fallback(
    paced, later, monkeypatch, caplog, search, where
):
    monkeypatch.setattr(Bot, "choose", search)
    party = paced.bot_table()
    later(1000)
    paced.drain()
    assert [made.fallback for made in paced.facts(party, "move_made")] == [True]
    assert where in logged(caplog)
    assert "hidden card" not in logged(caplog)


def test_pacing_is_a_later_due_time(paced, later):
    party = paced.bot_table()
    later(999)
    assert not paced.drain()
    later(1)
    assert paced.drain()
    assert paced.table(party).ply == 1


def test_bots_keep_their_pace_after_the_clock_has_stepped_back(paced, later, searches):
    party = paced.wait(started(paced.store, people=0, name=None))
    later(-HOUR)
    for ply in range(1, 4):
        paced.drain()
        assert paced.table(party).ply == ply
        later(1000)


class TestDuringASearch:
    @pytest.fixture
    def other(self, bench_with):
        return bench_with(bot_delay=1)

    @pytest.fixture
    def search(self, paced, later, searches, caplog):
        """Makes one, during which something else happens."""

        def while_(meanwhile):
            later(1000)
            searches.meanwhile = meanwhile
            paced.drain()
            assert searches.meanwhile is None
            assert "failed" not in caplog.text

        return while_

    def test_chat_does_not_cost_the_move(self, paced, other, search):
        party = paced.bot_table(bot_level="master")
        search(lambda: other.wait(party.chat(other.store)))
        assert (paced.table(party).ply, paced.table(party).chats) == (1, 1)

    def test_a_person_who_returns_keeps_the_move(self, paced, other, search):
        party = paced.wait(started(paced.store, bot_level="master"))
        paced.wait(party.send(paced.store, commands.Leave))
        search(lambda: other.wait(party.send(other.store, commands.Return)))
        assert paced.table(party).ply == 0

    def test_a_worker_that_wakes_late_finds_its_turn_played(
        self, paced, other, search, searches, later
    ):
        def take_over():
            later(LEASE)
            entries = other.wait(other.dispatcher.timetable.lease_due())
            other.context.perform(turns.take_turn, entries)

        party = paced.bot_table(bot_level="master")
        search(take_over)
        assert len(searches.seeds) == 2
        assert [made.fallback for made in paced.facts(party, "move_made")] == [msgspec.UNSET]

    def test_a_move_is_not_made_in_another_past_than_it_was_searched_in(
        self, paced, other, raw, search
    ):
        party = paced.wait(waiting(paced.store, bot_level="master"))
        stream, store = keys.stream(party.id), other.store
        unstarted = raw.dump(stream)

        def start(entropy):
            raw.restore(stream, 0, unstarted, replace=True)
            other.wait(party.send(store, lambda by: commands.Start(by, entropy, first_seat=1)))

        start("one deal")
        search(lambda: start("another deal"))
        assert paced.table(party).ply == 0
        search(None)
        assert paced.table(party).ply == 1


def test_a_deadline_fires_once_however_many_workers_look(bench, bench_with, later):
    party = bench.wait(started(bench.store, turn_seconds=30))
    later(29_999)
    assert not bench.drain()
    later(1)
    restarted = bench_with()
    assert restarted.dispatch()
    late = restarted.take_job()
    later(LEASE)
    assert bench.drain()
    restarted.perform(late)
    assert len(bench.facts(party, "turn_timed_out")) == 1
    assert {made.by for made in bench.facts(party, "move_made")} == {"timeout"}
    assert bench.table(party).to_move == 1


def test_a_move_that_races_its_deadline_has_one_outcome(bench, later):
    early, late = (bench.wait(started(bench.store, turn_seconds=30)) for _ in range(2))
    later(30_000)
    assert bench.dispatch()
    while early.table.to_move == 0:
        bench.wait(early.move(bench.store))
    stale = late.next_move()
    bench.drain()
    with pytest.raises(Refusal) as refused:
        bench.wait(bench.store.referee.submit(late.id, *stale))
    assert refused.value.cause == Cause.STALE_PLY
    assert [len(bench.facts(party, "turn_timed_out")) for party in (early, late)] == [0, 1]


def test_an_idle_table_is_abandoned_by_the_setting_in_force(bench, bench_with, later):
    idle, lively = bench.wait(waiting(bench.store)), bench.wait(started(bench.store))
    later(2 * DAY)
    bench.wait(lively.chat(bench.store))
    assert not bench.drain()
    bench_with(idle_days=2).drain()
    assert bench.table(idle).ending.reason == "idle"
    assert bench.table(lively).status == "playing"


def test_no_table_ends_until_a_clock_that_stepped_forward_has_held(bench, later, monkeypatch):
    party = bench.wait(started(bench.store))
    later(31 * DAY)
    stepped_at = clock.now()
    monkeypatch.setattr(clock, "steady_since", lambda: stepped_at)
    later(599_999)
    assert not bench.drain()
    later(1)
    assert bench.drain()
    assert bench.table(party).ending.reason == "idle"


def test_a_worker_that_doubts_a_step_back_calls_no_clock_early_or_late(
    bench, raw, later, monkeypatch
):
    def served_until_now():
        raw.zadd(keys.UPTIME, {0: clock.now()})

    later(-HOUR)  # Another process has followed the step already.
    party = bench.wait(started(bench.store, turn_seconds=120))
    later(HOUR)
    served_until_now()
    monkeypatch.setattr(clock, "is_in_doubt", lambda: True)
    bench.drain()
    assert not bench.facts(party, "turn_timed_out")

    later(-HOUR + 1000)
    followed_at = clock.now()
    monkeypatch.setattr(clock, "is_in_doubt", lambda: False)
    monkeypatch.setattr(clock, "steady_since", lambda: followed_at)
    for wait, timeouts in ((0, 0), (118_000, 0), (1000, 1)):
        later(wait)
        served_until_now()
        bench.drain()
        assert len(bench.facts(party, "turn_timed_out")) == timeouts


def test_a_seek_from_before_a_step_back_gets_its_bots_without_waiting_for_the_clock(bench, later):
    ann, store = Identity("Ann", "person"), bench.store
    join = commands.Join("Ann", player=ann, bots_after=20)
    table = bench.wait(store.seeks.seat(Pool("nuts", 2, rated=True, takes_bots=True), ann, join))
    bench.drain()
    later(-HOUR)
    bench.wait(store.tables.rederive(table))
    later(19_999)
    assert not bench.drain()
    later(1)
    assert bench.drain()
    assert bench.table(table).status == "playing"
    bench.wait(store.referee.submit(table.id, ann, commands.Resign))
    assert drey.verify(bench.wait(history_of(store, table.id))).verdict == "sound"


def test_a_seek_that_fills_as_its_start_falls_due_is_not_timed_out_instead(
    bench, later, monkeypatch
):
    store, pool = bench.store, Pool("nuts", 2, rated=True, takes_bots=True)
    call_time = bench.context.services.deadlines.call_time

    async def seek_by_a_clock_that_is_behind(handle):
        player = Identity(handle, "person")
        later(-HOUR)
        join = commands.Join(handle, player=player, bots_after=20)
        table = await store.seeks.seat(pool, player, join)
        later(HOUR)
        return table

    async def filling_meanwhile(table):
        await asyncio.to_thread(bench.wait, seek_by_a_clock_that_is_behind("Bob"))
        return await call_time(table)

    monkeypatch.setattr(clock, "is_in_doubt", lambda: True)
    monkeypatch.setattr(bench.context.services.deadlines, "call_time", filling_meanwhile)
    table = bench.wait(seek_by_a_clock_that_is_behind("Ann"))
    bench.drain()
    assert bench.table(table).status == "playing"
    assert not bench.facts(table, "turn_timed_out")


def test_a_damaged_or_deleted_table_does_not_hold_up_the_others(bench, raw, later, caplog):
    damaged, deleted, sound = bench.bot_table(), bench.bot_table(), bench.bot_table()
    raw.xdel(keys.stream(damaged.id), 2)
    raw.delete(keys.stream(deleted.id))
    bench.drain()
    assert bench.table(sound).to_move == 0
    later(10 * LEASE)
    assert not bench.drain()
    assert "event 2 is missing" in caplog.text


def test_work_that_fails_logs_where_but_neither_its_table_nor_the_message(
    bench, monkeypatch, caplog, later
):
    def fail(*_):
        raise LookupError("the Golden Nut")

    party = bench.bot_table()
    with monkeypatch.context() as broken:
        broken.setattr(turns, "_play", fail)
        assert bench.drain()
    assert "LookupError" in logged(caplog)
    assert "turns.py" in logged(caplog)
    assert party.id not in logged(caplog)
    assert "Golden" not in logged(caplog)
    later(LEASE)
    bench.drain()
    assert bench.table(party).to_move == 0


def test_no_line_of_rqs_names_a_table(bench, monkeypatch, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    party = bench.bot_table()
    monkeypatch.setattr(jobs, "perform", lambda *_: {}[party.id])
    bench.drain()
    # pytest also listens to loggers that pass nothing on.
    passed_on = [record for record in caplog.records if record.name.startswith("drey")]
    lines = "".join([*map(JsonFormatter().format, passed_on), *capfd.readouterr()])
    assert not logging.getLogger("rq").propagate
    assert "exception raised" in lines
    assert party.id not in lines


def test_a_table_keeps_the_bots_that_began_it(paced, later):
    party = paced.wait(started(paced.store, people=0, name=None))
    table = paced.table(party)
    opening = commands.MakeBotMove(0, table.game.legal_moves(table.in_play)[0], 1)
    paced.wait(paced.store.referee.submit_own(party.id, lambda _: opening))
    for _ in range(3):
        later(1000)
        paced.drain()
    assert [made.bot_version for made in paced.facts(party, "move_made")] == [1] * 4


def test_a_rated_table_is_not_idle_while_its_clock_runs(bench_with, later):
    bench, ann = bench_with(idle_days=0.01), Identity("Ann", "person")
    rated = {"name": "Ann", "player": ann, "rated": True, "start": "now", "turn_seconds": 3000}
    terms = commands.Create(table="", game="truffles", seats=2, **rated)
    party = bench.wait(bench.store.referee.create(terms)).table
    for status in ("playing", "playing", "finished"):
        bench.drain()
        assert bench.table(party).status == status
        later(HOUR // 2)
    assert [fact.reason for fact in bench.facts(party, "seat_resigned")] == ["timeout"]


def test_an_idle_look_restores_a_deadline_whose_entry_was_lost(bench_with, raw, later):
    bench = bench_with(idle_days=1)
    ann = {"name": "Ann", "player": Identity("Ann", "person"), "rated": True, "start": "now"}
    terms = commands.Create(table="", game="truffles", seats=2, **ann)
    party = bench.wait(bench.store.referee.create(terms)).table
    bench.drain()
    assert raw.zrem(keys.agenda("people", keys.shard_of(party.id)), party.id)
    later(DAY + HOUR)
    bench.drain()
    assert bench.table(party).status == "finished"
