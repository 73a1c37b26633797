import copy

import pytest

from tests.faults.trial import faults_for, run_trial


def first_with_moves(outcome):
    return next(record for record in outcome.records.values() if record.moves)


def forget_a_turn(outcome):
    def is_kept(item):
        return item["type"] != "your_turn" or item["view"]["ply"] < 3

    for items in outcome.feeds.values():
        items[:] = filter(is_kept, items)


def rate_again(outcome):
    next(iter(outcome.ratings["North"].values()))["games"] += 1


HARMS = {
    "lost or doubled": lambda outcome: first_with_moves(outcome).moves.pop(),
    "step of the cut": lambda outcome: next(
        r for r in outcome.records.values() if r.cuts
    ).cuts.pop(),
    "seated twice": lambda outcome: outcome.sought["North"].pop(),
    "unannounced": forget_a_turn,
    "counted twice": lambda outcome: outcome.tournaments[0]["standings"][0].update(points=9),
    "ledger is wrong": lambda outcome: outcome.entries.append(outcome.entries[0]),
    "checkpoints contradict": lambda outcome: outcome.entries.reverse(),
    "rated twice": rate_again,
}


@pytest.mark.long
def test_no_fault_loses_or_doubles_anything_and_the_checks_would_tell(tmp_path):
    outcome = run_trial(tmp_path, "single", faults_for("single"), seed=1)
    for words, harm in HARMS.items():
        harm(harmed := copy.deepcopy(outcome))
        with pytest.raises(AssertionError, match=words):
            harmed.check()
    next(iter(outcome.events.values())).append({"type": "turn_timed_out", "data": {}})
    with pytest.raises(AssertionError, match="a clock ran out"):
        outcome.check_clocks()


@pytest.mark.slow
@pytest.mark.parametrize("redis", ["sentinel", "cluster"])
def test_nor_does_any_with_replicas_and_failovers(redis, tmp_path):
    run_trial(tmp_path, redis, faults_for(redis), seed=1).check_clocks()
