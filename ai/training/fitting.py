"""Fitting a net to examples, by Adam."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from drey.ai.learning.net import UNIT
from drey.ai.learning.weights import Layers
from drey.ai.training.practice import MOST_FEATURES, Examples

Floats = NDArray[np.floating]
Slope = Callable[[Floats], Floats]
"""How a loss changes with each of a net's outputs."""

_BATCH = 256
_EPOCHS = 4


def fresh_layers(units: int, random: np.random.Generator) -> Layers:
    rows = random.normal(0, 0.25, (1 + MOST_FEATURES, units))
    return _stored([rows, random.normal(0, 0.1, units), np.zeros(1)])


def fit_value(
    layers: Layers, standings: Examples, rate: float, random: np.random.Generator
) -> Layers:
    """By least squares, through the squashing of `Judge.value`."""
    features, worths = _arrays(standings)

    def batches() -> Iterator[tuple[Floats, Slope]]:
        for rows in _shuffled(len(worths), random):

            def slope(outputs: Floats, wanted: Floats = worths[rows]) -> Floats:
                damping = 1 / np.sqrt(1 + outputs * outputs)
                slopes: Floats = (0.5 + 0.5 * outputs * damping - wanted) * damping**3
                return slopes

            yield features[rows], slope

    return _descend(layers, standings.used, list(batches()), rate)


def fit_prior(
    layers: Layers,
    moves: Examples,
    choices: Sequence[int],
    warmth: float,
    rate: float,
    random: np.random.Generator,
) -> Layers:
    """For the most reward from a softmax over each choice, plus `warmth` times its entropy."""
    features, worths = _arrays(moves)
    all_sizes = np.array(choices)
    all_firsts = np.cumsum(all_sizes) - all_sizes

    def batch(chosen: NDArray[np.intp]) -> tuple[Floats, Slope]:
        sizes = all_sizes[chosen]
        firsts = np.cumsum(sizes) - sizes
        rows = np.arange(sizes.sum()) + np.repeat(all_firsts[chosen] - firsts, sizes)

        def totals(each: Floats) -> Floats:
            return np.repeat(np.add.reduceat(each, firsts), sizes)

        def slope(outputs: Floats) -> Floats:
            outputs = outputs - np.repeat(np.maximum.reduceat(outputs, firsts), sizes)
            odds = np.exp(outputs)
            chances = odds / totals(odds)
            losses = warmth * outputs - worths[rows]
            slopes: Floats = chances * (losses - totals(chances * losses))
            return slopes

        return features[rows], slope

    batches = [batch(chosen) for chosen in _shuffled(len(choices), random)]
    return _descend(layers, moves.used, batches, rate)


def _arrays(examples: Examples) -> tuple[Floats, Floats]:
    """The features, behind a column of ones for the biases, and the worths."""
    features = np.asarray(examples.features).reshape(-1, MOST_FEATURES)[:, : examples.used]
    ones = np.ones((len(features), 1))
    return np.hstack([ones, features], dtype=np.float32), np.asarray(examples.worths, np.float32)


def _shuffled(count: int, random: np.random.Generator) -> list[NDArray[np.intp]]:
    return np.array_split(random.permutation(count), max(count // _BATCH, 1))


def _descend(
    layers: Layers, used: int, batches: Sequence[tuple[Floats, Slope]], rate: float
) -> Layers:
    stored = [layers.rows[: 1 + used], layers.outputs, [layers.bias]]
    rows, outputs, bias = parts = [np.array(part, np.float32) / UNIT for part in stored]
    means, squares = ([np.zeros_like(part) for part in parts] for _ in range(2))
    steps = _EPOCHS * len(batches)
    for step in range(1, steps + 1):
        features, slope = batches[step % len(batches)]
        hidden = np.maximum(features @ rows, 0)
        slopes = slope(hidden @ outputs + bias)
        into_hidden = (hidden > 0) * np.outer(slopes, outputs)
        gradients = [features.T @ into_hidden, slopes @ hidden, slopes.sum()]
        # Falling to nothing, so that the last few batches leave no mark of their own.
        stride = rate * (1 - step / steps) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for part, mean, square, gradient in zip(parts, means, squares, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            part -= stride * mean / (np.sqrt(square) + 1e-3)
    return _stored(parts)


def _stored(parts: Sequence[NDArray[np.floating]]) -> Layers:
    rows, outputs, [bias] = (np.rint(part * UNIT).astype(int).tolist() for part in parts)
    return Layers(rows, outputs, bias)
