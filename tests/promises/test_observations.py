"""A policy that was trained on a release's environment meets the same games and numbers."""

import hashlib
import random

import pytest

import drey

# Each digest is what `digest_of` gives with version 0.2 installed.
RELEASED = [
    ("nuts", 2, {}, {}, "cde9562224f0cdb8"),
    ("nuts", 6, {}, {1: "random", 4: "greedy"}, "3cb032ff3980307c"),
    ("squirrels", 2, {"shorter_fall": True}, {0: "easy"}, "3438d210909d1681"),
    ("squirrels", 5, {}, {}, "155058df5a0a2cdd"),
    ("truffles", 2, {}, {1: "random"}, "cb7f49daa1b4b837"),
    ("truffles", 4, {"expert": True, "clever": True}, {}, "a9cb140e5368c2c4"),
]


def digest_of(game, seats, options, bots):
    """Of all that the agents are told in a seeded game, and in the one after it."""
    env, dice, digest = (
        drey.env(game, seats, options, bots=bots),
        random.Random(0),
        hashlib.sha256(),
    )
    for seed in (7, None):
        env.reset(seed=seed)
        for agent in env.agent_iter(400):
            seen, *told = env.last()
            digest.update(seen["observation"].tobytes() + seen["action_mask"].tobytes())
            digest.update(repr((agent, told)).encode())
            legal = seen["action_mask"].nonzero()[0]
            env.step(legal[int(dice.random() * len(legal))] if len(legal) else None)
    return digest.hexdigest()[:16]


@pytest.mark.parametrize(("game", "seats", "options", "bots", "released"), RELEASED)
def test_observations_masks_and_rewards_are_those_of_the_release(
    game, seats, options, bots, released
):
    assert digest_of(game, seats, options, bots) == released
