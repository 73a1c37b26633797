import json

import msgspec
import pytest

from drey.domain.refusals import Refusal
from drey.store.errors import KeyReused, NoSuchReview, NoWorker, QueueFull
from drey.store.redis import keys
from drey.workers import advice
from tests.store.playing import started

pytestmark = pytest.mark.usefixtures("short_advice")


def ask_hints(bench, party, caller="Ann"):
    bench.announce()
    hints = bench.store.advice.hints(party.id, party.tokens[0], caller)
    asking = bench.loop.create_task(hints)
    while not asking.done() and not bench.wait(bench.store.agendas.depths())["hints"]:
        pass
    return asking


def test_hints_rank_every_legal_move_and_wait_for_none_of_the_askers_masters(bench):
    for _ in range(3):
        bench.bot_table("Ann", bot_level="master")
    bench.dispatch()
    party = bench.wait(started(bench.store, people=1))
    asking = ask_hints(bench, party)
    bench.dispatch()
    bench.perform(bench.take_job())
    bench.wait(asking)
    hints = json.loads(asking.result())
    legal = msgspec.to_builtins(party.table.game.legal_moves(party.table.position))
    assert sorted(map(str, legal)) == sorted(str(each["move"]) for each in hints["moves"])
    assert len(bench.facts(party, "hint_asked")) == 1
    assert json.loads(bench.wait(ask_hints(bench, party))) == hints


def test_hints_are_never_those_of_the_same_version_in_a_lost_history(bench, raw):
    party = bench.wait(started(bench.store, people=1))
    earlier, answers = raw.dump(keys.stream(party.id)), []
    for said in ("lost", "kept"):
        raw.restore(keys.stream(party.id), 0, earlier, replace=True)
        bench.wait(party.chat(bench.store, said))
        asking = ask_hints(bench, party)
        answers.append(bench.drain())
        bench.wait(asking)
    assert answers == [True, True]


def test_hints_that_fail_say_so(bench, monkeypatch):
    monkeypatch.setattr(advice, "ranking", lambda *_: 1 / 0)
    asking = ask_hints(bench, bench.wait(started(bench.store, people=1)))
    bench.drain()
    with pytest.raises(NoWorker, match="ask again"):
        bench.wait(asking)


def test_with_no_worker_nothing_is_recorded_and_a_refusal_comes_first(bench):
    alone, together = (bench.wait(started(bench.store, people=n)) for n in (1, 2))
    with pytest.raises(NoWorker):
        bench.wait(bench.store.advice.hints(alone.id, alone.tokens[0], "Ann"))
    with pytest.raises(Refusal):
        bench.wait(bench.store.advice.hints(together.id, together.tokens[0], "Ann"))
    assert bench.facts(alone, "hint_asked") == []


def test_a_review_is_asked_for_waits_in_a_bounded_queue_and_is_read_later(bench_with, raw):
    bench = bench_with(advice_queue=1)
    desk, stored = bench.store.advice, bench.finished_table()
    with pytest.raises(NoWorker):
        bench.wait(desk.request_review(stored, 0, "Ann"))
    with pytest.raises(NoSuchReview):
        bench.wait(desk.review(stored, 0))
    bench.announce()
    for _ in range(2):
        bench.wait(desk.request_review(stored, 0, "Ann", retry_key="key"))
    with pytest.raises(KeyReused):
        bench.wait(desk.request_review(stored, 1, "Ann", retry_key="key"))
    with pytest.raises(QueueFull, match="is full"):
        bench.wait(desk.request_review(stored, 1, "Bo"))
    assert bench.wait(desk.review(stored, 0)) is None
    bench.drain()
    review = json.loads(bench.wait(desk.review(stored, 0)))
    assert review["seat"] == 0
    assert {stored.table.movers[move["ply"]] for move in review["moves"]} == {0}
    assert bench.table(stored.table).head == stored.table.head
    assert raw.keys("drey:*:callers*") == []


def test_one_caller_cannot_fill_the_queue(bench_with):
    bench = bench_with(advice_queue=4)
    desk, first, second = bench.store.advice, bench.finished_table(), bench.finished_table()
    bench.announce()
    for seat in (0, 1):
        bench.wait(desk.request_review(first, seat, "Ann"))
    with pytest.raises(QueueFull, match="your share"):
        bench.wait(desk.request_review(second, 0, "Ann"))
    bench.wait(desk.request_review(second, 0, "Bo"))
