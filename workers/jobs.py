"""The kinds of job: the functions that RQ calls, and which of them takes a due entry.

A job's arguments are its due entries. They hold only ids, and the table says what is still to be
done, so a job that runs late or twice does no harm.

Work is enqueued only by the dispatcher, so that losing a job loses nothing. To add a kind of job,
with reviews as an example of each step:

1. Name its agenda in `store/redis/keys.py`. Work that is asked for and has an answer is an
   `Advice`: give its answers a lifetime in `store/projections/advice.py`, and have a route `ask`
   and `wait` through `services.answers`. Work that follows from a table's state is a
   `TableAgenda`, written in the table's append by `store/tables/due.py`.
2. Write `async def work(context, entry)` in `workers/`. It must settle the entry, as
   `advice.answer` does. If it raises, the entry is due again when its lease ends.
3. Add here the function that RQ calls, and a row of `KINDS`. For a queue of its own, add to
   `QueueName` and `POOLS` in `workers/queues.py`.
4. Test it with the `bench` fixture of `tests/workers/`, which steps a real dispatcher and worker.
"""

from collections.abc import Callable
from typing import NamedTuple

from drey.domain.table.state import Table
from drey.store.redis.keys import Agenda
from drey.workers import advice, auto_reviews, turns
from drey.workers.context import perform
from drey.workers.queues import QueueName


def play_turns(*entries: object) -> None:
    """Turns of the bots below `master`, and deadlines."""
    perform(turns.take_turn, entries)


def play_master_turn(entry: object) -> None:
    perform(turns.take_turn, [entry])


def end_idle_tables(*entries: object) -> None:
    perform(turns.end_if_idle, entries)


def give_hints(entry: object) -> None:
    perform(advice.give_hints, [entry])


def review_game(entry: object) -> None:
    perform(advice.review_game, [entry])


def review_for_player(entry: object) -> None:
    perform(auto_reviews.review_for_player, [entry])


class JobKind(NamedTuple):
    function: Callable[..., None]
    queue: QueueName
    batch: int = 1
    """How many entries may share a job. RQ spends more on a job than a quick turn takes."""


KINDS: dict[Agenda, JobKind] = {
    "people": JobKind(play_turns, "turns", batch=16),
    "hints": JobKind(give_hints, "hints"),
    "reviews": JobKind(review_game, "reviews"),
    "auto-reviews": JobKind(review_for_player, "auto-reviews"),
    "bots": JobKind(play_turns, "bots", batch=16),
    "idle": JobKind(end_idle_tables, "bots", batch=16),
}
MASTER_KINDS: dict[Agenda, JobKind] = {
    "people": JobKind(play_master_turn, "masters"),
    "bots": JobKind(play_master_turn, "bots"),
}


def kind_of(agenda: Agenda, table: Table | None) -> JobKind:
    """`table` is needed for the agendas in `MASTER_KINDS`."""
    return (MASTER_KINDS if table and turns.is_masters_turn(table) else KINDS)[agenda]
