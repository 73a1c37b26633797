"""The search's own machinery, tried on real games."""

from math import log, sqrt

import pytest

from drey.ai.catalog import levels_of
from drey.ai.search.luck import Luck
from drey.ai.search.plan import Plan
from drey.ai.search.tree import MISSING, ROOT, Tree
from tests.ai.games.truffles.stories import arranged
from tests.ai.seats import bot_at, dice
from tests.conformance.setups import setups_of


def searched(knowledge=None, moves=None, **plan):
    """A finished search: by default of an early turn of truffles, with two acorns unseen."""
    if knowledge is None:
        worlds, tactics = arranged([3, 22], seen=0b100111), levels_of("truffles", 1).tactics
    else:
        worlds, tactics = knowledge.worlds(1.0, dice()), levels_of(knowledge.game.id).tactics
    legal = worlds.sample(dice()).legal_moves()
    choices = legal if moves is None else [legal[index] for index in moves]
    plan = Plan(**{"simulations": 200, "horizon": 4} | plan)
    search = plan.search(worlds, tactics, dice(), choices)
    search.run(False)
    return search


def children(tree, parent):
    return [node for node in range(1, tree.size) if tree.parent[node] == parent]


def root_visits(search):
    return [search.tree.visits[node] for node in children(search.tree, ROOT)]


def test_the_budget_is_spent_exactly_and_adds_at_most_a_node_a_simulation():
    search = searched(simulations=333)
    assert search.simulations == sum(root_visits(search)) == 333
    assert 100 < search.tree.size <= 334


def test_the_best_move_is_the_one_visited_most():
    search = searched()
    visits = root_visits(search)
    assert search.best() == search.tree.move[1 + visits.index(max(visits))]


def test_moves_meet_the_same_luck_so_a_move_ties_with_itself():
    tree = searched(moves=[0, 0], ripeness=1000, exploration=50.0).tree
    assert tree.visits[1] == tree.visits[2] == 100
    assert tree.mean[1] == tree.mean[2]


def test_visits_follow_ucb1():
    search = searched(simulations=2000, ripeness=10_000, exploration=3.0)
    tree = search.tree
    bounds = [tree.mean[n] + 3.0 * sqrt(log(2000) / tree.visits[n]) for n in children(tree, ROOT)]
    assert len(set(root_visits(search))) > 1
    assert bounds == pytest.approx([bounds[0]] * len(bounds), abs=0.004)


def test_a_heavy_prior_draws_the_visits():
    search = searched(prior_weight=1000.0)
    priors = [search.tree.prior[node] for node in children(search.tree, ROOT)]
    assert len(set(priors)) > 1
    assert [n for _, n in sorted(zip(priors, root_visits(search), strict=True))] == sorted(
        root_visits(search)
    )


def test_the_horizon_cuts_imagined_games_short():
    near, far, none = (searched(horizon=turns).moves_applied for turns in (1, 4, 0))
    assert near < far < none


def test_random_rollouts_take_longer_to_finish_a_game_than_greedy_ones():
    aimless = searched(horizon=0, random_rollouts=True, simulations=30).moves_applied
    assert aimless > 2 * searched(horizon=0, simulations=30).moves_applied


def test_the_tree_grows_beyond_a_move_only_once_that_is_ripe():
    tree = searched(ripeness=25).tree
    parents = {tree.parent[node] for node in range(1, tree.size)} - {ROOT}
    assert parents
    assert all(tree.visits[parent] > 25 for parent in parents)


@pytest.mark.parametrize(("rivals_in_tree", "seats"), [(False, 1), (True, 2)])
def test_rivals_have_nodes_only_if_the_plan_says_so(rivals_in_tree, seats):
    tree = searched(rivals_in_tree=rivals_in_tree).tree
    assert len({tree.seat[node] for node in range(1, tree.size)}) == seats


def test_each_seat_is_credited_with_its_own_reward():
    tree = searched(rivals_in_tree=True, simulations=500, horizon=4).tree
    # Until the last round two seats' rewards add up to 1. A node's first visit has no reply.
    answered = [
        (parent, replies)
        for parent in range(1, tree.size)
        if (replies := children(tree, parent)) and tree.visits[parent] > 20
        if all(tree.seat[node] != tree.seat[parent] for node in replies)
    ]
    assert any(abs(tree.mean[parent] - 0.5) * tree.visits[parent] > 2 for parent, _ in answered)
    for parent, replies in answered:
        theirs = sum(tree.mean[node] * tree.visits[node] for node in replies)
        ours = tree.mean[parent] * tree.visits[parent]
        assert theirs + ours == pytest.approx(tree.visits[parent], abs=1.0)


def test_rivalry_cuts_a_reward_by_the_mean_of_the_rivals_rewards():
    three = next(setup for setup in setups_of("squirrels") if setup.seats == 3)
    knowledge = bot_at(three.start("rivalry")).knowledge
    plain, jealous = (
        searched(knowledge, simulations=0, horizon=0, rivalry=share) for share in (0.0, 0.5)
    )
    kept = [jealous.trial(0, run) / own for run in range(300) if (own := plain.trial(0, run))]
    # Both rivals survive, one does, or neither. A rival that starves still has a crumb of reward.
    assert {round(4 * share) for share in kept} == {2, 3, 4}
    assert min(kept) == 0.5


def test_a_move_is_available_only_in_the_worlds_that_allow_it():
    nuts = bot_at(setups_of("nuts")[0].start("availability")).knowledge
    tree = searched(nuts, rivals_in_tree=True, simulations=2000).tree
    deep = [node for node in range(1, tree.size) if tree.parent[node] != ROOT]
    assert all(tree.visits[n] <= tree.available[n] < tree.visits[tree.parent[n]] for n in deep)
    assert any(tree.available[node] > tree.visits[node] for node in deep)


def test_the_tree_tells_apart_nodes_that_differ_in_any_one_way():
    keys = [
        (p, s, o, m) for p in (0, 1) for s in (0, 9) for o in (-1, 0, 2**61) for m in (0, 2**40)
    ]
    tree = Tree(len(keys))
    for key in keys:
        assert tree.find(*key) == MISSING
        tree.add(*key, 0.0)
    assert [tree.find(*key) for key in keys] == list(range(1, len(keys) + 1))


def test_a_run_of_luck_can_be_had_again_and_differs_from_the_others():
    luck = Luck(dice())

    def throws(run):
        luck.begin(run)
        return tuple(luck.word() for _ in range(4))

    runs = [throws(run) for run in (5, 0, 1, 2)]
    assert len(set(runs)) == 4
    assert [throws(run) for run in (5, 0, 1, 2)] == runs
