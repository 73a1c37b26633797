import random
import statistics
from itertools import permutations

import pytest

from drey.audit.stats.shuffles import Shuffles, measured

PILE = [*"aaaabbbccdde"]


def judged(orders):
    shuffles = Shuffles()
    for number, order in enumerate(orders):
        shuffles.add("game", f"{number:016x}", measured([("deck", order)]))
    return shuffles.judged()


def dealt(seed, count, pick=lambda dice, order: order):
    dice = random.Random(seed)
    return [pick(dice, dice.sample(PILE, len(PILE))) for _ in range(count)]


@pytest.mark.parametrize("pile", ["ab", "aab", "aabbc", "aaabcd", "abcde"])
def test_each_measures_mean_variance_and_reach_are_those_of_all_orders(pile):
    every = [measured([("deck", order)]) for order in permutations(pile)]
    for key, measure in every[0].items():
        seen = [float(measures[key].seen) for measures in every]
        assert measure.expected == pytest.approx(statistics.mean(seen))
        assert measure.variance == pytest.approx(statistics.pvariance(seen))
        assert max(abs(each - measure.expected) for each in seen) <= measure.reach + 1e-9


def test_fair_shuffles_raise_no_alarm_and_one_deal_counts_once():
    assert all(judged(dealt(seed, count)).uniform for seed in range(10) for count in (1, 5, 100))
    shuffles = Shuffles()
    for _ in range(200):
        shuffles.add("game", "00" * 32, measured([("deck", PILE)]))
    [pile] = shuffles.judged().piles
    assert (pile.shuffles, set(pile.detectable.values())) == (1, {None})


def test_a_bias_of_the_size_that_it_names_is_caught_and_a_third_of_it_is_not():
    least = judged(dealt(0, 400)).piles[0].detectable["top"]

    def alarms(bias):
        def favouring(dice, order):
            if dice.random() < bias / (1 - PILE.count("c") / len(PILE)):
                order.insert(
                    0, order.pop(dice.choice([n for n, x in enumerate(order) if x == "c"]))
                )
            return order

        return sum(not judged(dealt(seed, 400, favouring)).uniform for seed in range(10))

    assert alarms(least) >= 6
    assert alarms(least / 3) <= 1


@pytest.mark.parametrize(
    ("aspect", "item", "rig"),
    [
        ("depth", "e", lambda order: order if "e" in order[:8] else order[::-1]),
        ("clumps", None, lambda order: order[:4] + sorted(order[4:], key=order.index)),
    ],
)
def test_a_bias_is_named(aspect, item, rig):
    [worst, *_] = judged(dealt(1, 400, lambda dice, order: rig(order))).biases
    assert (worst.aspect, worst.item) == (aspect, item)
