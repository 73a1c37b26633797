"""Plays through a deployment while faults strike it, and then checks all that it stored.

python -m tests.faults.trial FAULTS [single|sentinel|cluster] [KIND...]

`./test -m long` runs each kind once on one Redis, and `-m slow` on the others. The faults are:

- Processes: `kill -9` of an API process, a server, a busy worker, Redis, and all at once; a worker
  paused past its lease.
- Connections: a cut between a write and its reply.
- Redis: no memory, a flushed job queue, a slot that moves, a failover that loses unconfirmed
  writes.
- The disk: no room, and an append-only file whose end is torn or all zeros.
- The clock: a brief step of 31 days forward or an hour back, and a lasting step back.

Every table must then finish and verify, with its bots' moves and its cut proved, no clock run out
and no error logged. Each of these must be there exactly once: an acknowledged move, step of a cut
or chat line, a turn in its player's feed, a seek's seat, a game in the ratings, and a table's
entries in the ledger. Every checkpoint signed on the way must agree with the last.
"""

import random
import shutil
import sys
import tempfile
from collections import Counter
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from pathlib import Path

from drey.cli.key_file import read_key
from tests.faults.auditor import Auditor
from tests.faults.crowd import Crowd
from tests.faults.cutter import Cutter
from tests.faults.deployment import FAULTS, REDISES, Deployment
from tests.faults.guests import Guests
from tests.faults.organiser import Organiser
from tests.faults.outcome import Outcome
from tests.faults.players import Player
from tests.faults.rebuilding import check_rebuilding
from tests.waiting import until

STEPS_BETWEEN_FAULTS = 6
HANDLES = ("North", "East", "South", "West")


def faults_for(redis):
    return [name for name, (_, where, _) in FAULTS.items() if redis in where]


class Trial(ExitStack):
    """A deployment at which guests are playing."""

    def __init__(self, folder, redis, seed):
        super().__init__()
        self.rng = random.Random(seed)
        self.deployment = Deployment(folder, self.rng, redis)
        self._runs = []

    def __enter__(self):
        deployment = self.enter_context(self.deployment)
        urls = [server.url for server in (*deployment.servers, *deployment.redis.servers)]
        self.crowd = Crowd(urls, can_take_back=deployment.redis.can_take_back)
        self._pool = self.enter_context(ThreadPoolExecutor(16))
        self.callback(self.crowd.give_up)
        self._bring(*(Guests(self.crowd, self.rng.random()) for _ in range(2)))
        return self

    def bring_players(self):
        self._players = [Player(self.crowd, handle, self.rng.random()) for handle in HANDLES]
        self._auditor = Auditor(self.crowd, read_key(self.deployment.key_file).public_key)
        self._organiser = Organiser(self.crowd, self._players[1:])
        self._bring(*self._players, self._auditor, self._organiser, Cutter(self.crowd))

    def await_play(self, steps=STEPS_BETWEEN_FAULTS):
        def steps_so_far():
            for run in self._runs:
                if run.done():
                    run.result()
            return self.crowd.steps

        wanted = steps_so_far() + steps
        until(lambda: steps_so_far() >= wanted, "play to go on")

    def finish(self):
        """Lets the games end, and checks all that they left."""
        crowd, players, auditor = self.crowd, self._players, self._auditor
        crowd.enough = True
        for run in wait(self._runs, return_when=FIRST_EXCEPTION).done:
            run.result()
        assert [worker.poll() for worker in self.deployment.workers] == [None, None]
        used = filter(self._is_used, self.deployment.table_ids())
        histories = {table: crowd.call("GET", f"/tables/{table}/history").content for table in used}
        until(lambda: auditor.look().size >= 2 * len(histories), "the ledger to have every table")
        for player in players:
            while player.read_feed(wait=1):
                pass
        outcome = Outcome(
            auditor.key,
            crowd.records,
            histories,
            {player.handle: player.items for player in players},
            {player.handle: player.sought for player in players},
            {handle: crowd.get(f"/players/{handle}")["ratings"] for handle in HANDLES},
            [crowd.get(f"/tournaments/{each}") for each in self._organiser.held],
            auditor.entries(),
            auditor.checkpoints,
            self.deployment.errors_logged(),
        )
        outcome.check()
        check_rebuilding(self.deployment, crowd, players)
        return outcome

    def _bring(self, *clients):
        self._runs += [self._pool.submit(client.run) for client in clients]

    def _is_used(self, table_id):
        """Two seeks that race can leave a table at which nobody has sat."""
        return (
            table_id in self.crowd.records or self.crowd.get(f"/tables/{table_id}")["version"] > 1
        )


def run_trial(folder, redis, faults, seed):
    with Trial(folder, redis, seed) as trial:
        trial.bring_players()
        for number, fault in enumerate(trial.rng.sample(faults, len(faults)), 1):
            trial.await_play()
            trial.deployment.redis.settle()
            print(number, fault, end=" ", file=sys.stderr, flush=True)
            FAULTS[fault][0](trial.deployment)
        return trial.finish()


@contextmanager
def scratch_folder():
    folder = Path(tempfile.mkdtemp(prefix="drey-trial-"))
    print(f"The logs and the data are in {folder}, and stay there if the trial fails.")
    yield folder
    shutil.rmtree(folder)


def main(count, *names):
    redises = [name for name in names if name in REDISES] or list(REDISES)
    for number, redis in enumerate(redises):
        kinds = [name for name in names if name not in REDISES] or faults_for(redis)
        shares = [kind for n in range(count) for kind in kinds if n < FAULTS[kind][2]]
        faults = list(islice(cycle(shares), len(range(number, count, len(redises)))))
        with scratch_folder() as folder:
            outcome = run_trial(folder, redis, faults, seed=count)
            outcome.check_clocks()
        print(f"\n{redis}, {len(faults)} faults: {dict(Counter(faults))}\n{outcome}")


if __name__ == "__main__":
    main(int(sys.argv[1]), *sys.argv[2:])
