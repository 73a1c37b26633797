"""Reviews that nobody asks for, and the puzzles and insights that come of them."""

import pytest

from drey.domain.puzzles.puzzle import shown
from drey.domain.record.facts import Identity
from drey.domain.table import commands
from drey.store.counters.usage import Limits
from drey.store.redis import keys
from drey.workers.queues import POOLS
from tests.store.playing import Party, caught_up, terms
from tests.waiting import until

pytestmark = pytest.mark.usefixtures("short_advice")


def in_play(bench, kind="person"):
    """Ann and a guest, who both play at random."""

    async def start(store):
        await store.accounts.register("Ann", kind)
        ann = Identity("Ann", kind)
        made = await store.referee.create(terms(name="Ann", player=ann), seed=1)
        guest = await store.referee.join(made.table.id, commands.Join("Guest"))
        party = Party(guest.table, [ann, guest.token])
        await party.send(store, lambda by: commands.Start(by, first_seat=0))
        return party

    return bench.wait(start(bench.store))


def finished(bench, kind="person"):
    party = bench.wait(in_play(bench, kind).play_out(bench.store))
    bench.wait(caught_up(bench.store))
    return party


def learner(bench):
    return bench.wait(bench.store.learners.of("Ann"))


def catch_up(bench):
    return bench.wait(bench.store.auto_reviews.catch_up("Ann"))


def test_a_persons_game_is_reviewed_by_itself_once_however_often_the_job_runs(bench, raw):
    bench.announce()
    party = finished(bench)
    assert bench.drain()
    first = learner(bench)
    assert first.reviewed == {party.id}
    assert raw.ttl(keys.answer("auto-reviews", f"{party.id}:Ann")) < 60
    assert 1 <= len(first.progress("truffles").own) <= 3
    assert shown(bench.wait(bench.store.puzzles.next("Ann", ["truffles"]))).own

    raw.delete(keys.answer("auto-reviews", f"{party.id}:Ann"))
    bench.wait(bench.store.auto_reviews.queue(party.id, "Ann"))
    assert bench.drain()
    assert (learner(bench), catch_up(bench)) == (first, 0)


def test_they_have_a_queue_and_processes_to_themselves_below_all_other_work(bench):
    bench.announce()
    party = finished(bench)
    bench.dispatch()
    assert bench.queued("auto-reviews") == [[f"{party.id}:Ann"]]
    *others, lowest = sorted(POOLS, key=lambda pool: pool.niceness)
    assert lowest.queues == ("auto-reviews",)
    assert lowest.niceness > others[-1].niceness


def test_a_game_that_ended_with_no_worker_is_reviewed_when_its_player_looks(bench):
    party = finished(bench)
    bench.announce()
    assert not bench.drain()
    assert catch_up(bench) == 1
    bench.drain()
    assert learner(bench).reviewed == {party.id}


def test_an_operator_can_turn_them_off(bench_with):
    bench = bench_with(auto_reviews=False)
    bench.announce()
    finished(bench)
    assert (catch_up(bench), bench.drain()) == (0, False)


def test_a_programs_games_are_reviewed_only_when_it_looks(bench):
    bench.announce()
    finished(bench, "program")
    assert not bench.drain()
    assert catch_up(bench) == 1


def test_a_game_in_play_or_given_up_at_once_gives_nothing(bench):
    bench.announce()
    party = in_play(bench)
    bench.wait(party.move(bench.store))
    bench.wait(caught_up(bench.store))
    assert catch_up(bench) == 0
    bench.wait(party.send(bench.store, commands.Resign))
    bench.wait(caught_up(bench.store))
    assert not bench.drain()
    catch_up(bench)
    bench.drain()
    assert (learner(bench).reviewed, catch_up(bench)) == (set(), 0)


def test_they_are_charged_to_their_player_and_stop_when_that_budget_is_spent(bench, raw):
    store = bench.store
    bench.wait(store.budgets.declare(Limits(worked=1)))
    bench.announce()
    party = finished(bench)
    bench.drain()
    caller = bench.wait(store.callers.of_player("Ann"))
    until(lambda: bench.wait(store.usage.of(caller)).worked > 0, "the worker's report")
    raw.delete(keys.answer("auto-reviews", f"{party.id}:Ann"))
    bench.wait(store.auto_reviews.queue(party.id, "Ann"))
    assert not bench.drain()
