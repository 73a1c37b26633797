"""Replaces an earlier release by a rolling restart, as the manual says, with games in play.

python -m tests.faults.upgrade PATH_OF_THE_EARLIER_DREY
"""

import subprocess
import sys
from pathlib import Path

from tests.faults.trial import Trial, scratch_folder
from tests.server import DREY

MOVES_A_STAGE = 150
"""Enough for tables to begin and to end under each mix of old and new processes."""


def upgrade(folder, earlier):
    with Trial(folder, "sentinel", seed=1, drey=["env", "-u", "PYTHONPATH", earlier]) as trial:
        deployment = trial.deployment
        deployment.drey = DREY
        for _ in range(2):
            trial.await_play(MOVES_A_STAGE)
            deployment.restart_the_oldest_worker()
        for server in deployment.servers:
            trial.await_play(MOVES_A_STAGE)
            deployment.restart(server)
        redis_url = deployment.redis.settings["redis_url"]
        subprocess.run([*DREY, "reindex", "--redis-url", redis_url], check=True)
        trial.bring_players()
        trial.await_play(MOVES_A_STAGE)
        return trial.finish()


if __name__ == "__main__":
    with scratch_folder() as scratch:
        print(upgrade(scratch, Path(sys.argv[1]).resolve()))
