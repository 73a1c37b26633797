import random
import statistics
from itertools import permutations
from math import comb

import pytest
from msgspec.structs import replace

from drey.audit.stats.measures import measured
from drey.audit.stats.shuffles import FALSE_ALARM, Shuffles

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
        assert measure.least - 1e-9 <= min(seen) <= max(seen) <= measure.most + 1e-9


def test_fair_shuffles_raise_no_alarm_and_one_deal_counts_once():
    assert all(judged(dealt(seed, count)).uniform for seed in range(10) for count in (1, 5, 100))
    shuffles = Shuffles()
    for _ in range(200):
        shuffles.add("game", "00" * 32, measured([("deck", PILE)]))
    [pile] = shuffles.judged().piles
    assert (pile.shuffles, set(pile.detectable.values())) == (1, {None})


@pytest.mark.parametrize("count", [20, 50, 400])
@pytest.mark.parametrize("copies", [1, 4, 10])
def test_the_bias_called_detectable_is_the_least_that_is_caught_four_times_in_five(count, copies):
    pile = ["a"] * copies + ["b"] * (20 - copies)
    top, alarm = measured([("deck", pile)] * count)["deck", "top", "a"], FALSE_ALARM / 10
    alarming = [
        tops
        for tops in range(count + 1)
        if tops > top.expected and replace(top, seen=tops).p_value < alarm
    ]

    def power(bias):
        share = copies / 20 + bias
        return sum(comb(count, n) * share**n * (1 - share) ** (count - n) for n in alarming)

    least = top.detectable(alarm)
    assert power(least) == pytest.approx(0.8, abs=0.001) if alarming else least is None


@pytest.mark.parametrize(
    ("aspect", "extreme", "rise"),
    [("depth", sorted(PILE), 0.5), ("clumps", sorted(PILE, reverse=True), 7 / 11 - 11 / 66)],
)
def test_a_stated_bias_is_caught_even_if_it_lies_in_a_few_whole_deals(aspect, extreme, rise):
    share = judged(dealt(0, 100)).piles[0].detectable[aspect] / rise

    def is_caught(seed):
        orders = dealt(seed, 100, lambda dice, order: extreme if dice.random() < share else order)
        return any(bias.aspect == aspect for bias in judged(orders).biases)

    assert sum(map(is_caught, range(20))) >= 16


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

    assert alarms(least) >= 8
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
