"""Learns nuts with MaskablePPO, which needs `pip install sb3-contrib`, and then plays it:

python examples/ppo.py MINUTES
drey arena nuts examples/ppo.py:play random
"""

import sys
import time
from functools import cache

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

import drey

GAME, SEATS, AGENT = "nuts", 2, "player_0"
SAVED = f"{GAME}-ppo.zip"
torch.set_num_threads(1)


class Solo(gymnasium.Env):
    """One seat against a bot, as the single agent that Stable Baselines expects."""

    def __init__(self):
        self.table = drey.env(GAME, SEATS, bots={1: "random"})
        self.action_space = self.table.action_space(AGENT)
        self.observation_space = self.table.observation_space(AGENT)["observation"]

    def reset(self, *, seed=None, options=None):
        self.table.reset(seed)
        self.seen = self.table.observe(AGENT)
        return self.seen["observation"], {}

    def step(self, action):
        self.table.step(action)
        self.seen, reward, over, cut, info = self.table.last()
        return self.seen["observation"], reward, over, cut, info

    def action_masks(self):
        return self.seen["action_mask"].astype(bool)


@cache
def trained():
    return MaskablePPO.load(SAVED), drey.env(GAME, SEATS)


def play(turn: drey.Turn):
    model, env = trained()
    seen = env.observation_of(turn)
    action, _ = model.predict(
        seen["observation"], action_masks=seen["action_mask"], deterministic=True
    )
    return env.move_of(action, turn.seat)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    end = time.monotonic() + 60 * float(sys.argv[1])
    tables = make_vec_env(Solo, n_envs=32, seed=0)
    model = MaskablePPO("MlpPolicy", tables, n_steps=128, batch_size=512, n_epochs=4, seed=0)
    while time.monotonic() < end:
        model.learn(1, reset_num_timesteps=False)
    model.save(SAVED)
    print(f"{model.num_timesteps:,} steps in {time.process_time():.0f} s of CPU, saved as {SAVED}")
