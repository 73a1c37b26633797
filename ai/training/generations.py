"""Policy iteration: play by the present weights, fit them to what came of it, and again.

Games cover the seat counts and options in the game's `recipe.py`. The value is fitted by
TD(lambda). For the prior, each candidate of a choice is played on with the same luck, and the net
learns to prefer those that did best.

The file is written after every generation, and a stopped run goes on from it to the same weights.
They depend on NumPy's rounding, so another machine may train slightly different ones.
"""

import hashlib
from collections.abc import Iterator
from importlib import import_module

import numpy as np

from drey.ai.bot import Bot
from drey.ai.catalog import last_changed
from drey.ai.learning.recipe import Recipe
from drey.ai.learning.weights import Weights
from drey.ai.search.worlds import Worlds
from drey.ai.training.fitting import fit_prior, fit_value, fresh_layers
from drey.ai.training.practice import Practice
from drey.domain.games.dice import Dice
from drey.domain.table.local import LocalTable

_GAMES_A_DEAL = 40
"""Sampling a world is far cheaper than opening a table, but keeps what was dealt face up."""
_FIRST_RATE = 0.02
_RATE_FALL = 0.001
_LAST_RATE = 0.004


def recipe_of(game_id: str) -> Recipe:
    version = last_changed(game_id)
    recipe: Recipe = import_module(f"drey.ai.games.{game_id}.v{version}.recipe").RECIPE
    return recipe


def untrained(game_id: str, recipe: Recipe, seed: int) -> Weights:
    random = np.random.default_rng(seed)
    value, prior = (fresh_layers(n, random) for n in (recipe.value_units, recipe.prior_units))
    return Weights(game_id, seed, 0, value, prior)


def next_generation(game_id: str, recipe: Recipe, weights: Weights) -> Weights:
    """It depends on nothing but its arguments, so a run that was stopped goes on the same."""
    name = f"training/{weights.seed}/{weights.generations}"
    practice = _practice(recipe, weights, name)
    for deal in range(max(recipe.games // _GAMES_A_DEAL, 1)):
        seats, options = recipe.tables[deal % len(recipe.tables)]
        worlds = _openings(LocalTable.started(game_id, seats, options, seed=f"{name}/{deal}"))
        for _ in range(min(recipe.games, _GAMES_A_DEAL)):
            practice.play(worlds)
    random = np.random.default_rng([weights.seed, weights.generations])
    rate = max(_FIRST_RATE - _RATE_FALL * weights.generations, _LAST_RATE)
    return Weights(
        game_id,
        weights.seed,
        weights.generations + 1,
        fit_value(weights.value, practice.standings, rate, random),
        fit_prior(weights.prior, practice.moves, practice.choices, recipe.warmth, rate, random),
    )


def against_the_script(
    game_id: str, recipe: Recipe, weights: Weights, deals: int
) -> Iterator[float]:
    """The shares of two-seat games that the prior alone wins, and that `greedy` does."""
    practice = _practice(recipe, weights, "examination")
    tables = (LocalTable.started(game_id, 2, seed=f"examination/{deal}") for deal in range(deals))
    scores = [practice.scores(_openings(table), _GAMES_A_DEAL) for table in tables]
    return (sum(wins) / (deals * _GAMES_A_DEAL) for wins in zip(*scores, strict=True))


def _practice(recipe: Recipe, weights: Weights, name: str) -> Practice:
    judge = recipe.judge(*weights.nets())
    return Practice(
        judge,
        recipe.tactics(judge),
        _dice(name),
        weights.generations > 0,
        recipe.lessons,
        recipe.lookahead,
        recipe.rivalry,
    )


def _openings(local: LocalTable) -> Worlds:
    bot = Bot(local.table.in_play.to_move)
    for event in local.seen_by(bot.seat):
        bot.observe(event)
    return bot.knowledge.worlds(1.0, _dice(local.table.head))


def _dice(name: str) -> Dice:
    return Dice(hashlib.sha256(name.encode()).digest())
