"""The training command."""

import time
from pathlib import Path

import click
import msgspec

from drey.ai.learning.weights import Weights
from drey.ai.training.generations import against_the_script, next_generation, recipe_of, untrained
from drey.domain.catalog import GAMES
from drey.files.atomic import BY_UMASK, written_whole

_EXAMINED_DEALS = 50


@click.command()
@click.argument("game", type=click.Choice(list(GAMES)))
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True)
@click.option("--generations", type=click.IntRange(1), help="In all. The recipe's by default.")
def main(game: str, file: Path, seed: int, generations: int | None) -> None:
    """Train a GAME's value and prior into FILE, going on from the generation that is there."""
    try:
        recipe = recipe_of(game)
    except ModuleNotFoundError as error:
        raise click.UsageError(f"{game} has no recipe: {error}") from error
    weights = _kept(file, game, seed) if file.exists() else untrained(game, recipe, seed)
    while weights.generations < (generations or recipe.generations):
        weights = next_generation(game, recipe, weights)
        _keep(file, weights)
        own, theirs = against_the_script(game, recipe, weights, _EXAMINED_DEALS)
        click.echo(
            f"Generation {weights.generations}, after {time.process_time():.0f} s of CPU: with no "
            f"search it wins {own:.1%} of its games against greedy, who wins {theirs:.1%}."
        )
    click.echo(f"{file} holds {weights.generations} generations.")


def _kept(file: Path, game: str, seed: int) -> Weights:
    try:
        weights = msgspec.json.decode(file.read_bytes(), type=Weights)
    except msgspec.DecodeError as error:
        raise click.UsageError(f"{file} holds no weights: {error}") from error
    if weights.game != game:
        raise click.UsageError(f"{file} holds the weights of {weights.game}")
    if weights.seed != seed:
        raise click.UsageError(f"{file} was begun with --seed {weights.seed}")
    return weights


def _keep(file: Path, weights: Weights) -> None:
    try:
        with written_whole(file, BY_UMASK) as out:
            out.write(msgspec.json.encode(weights) + b"\n")
    except OSError as error:
        raise click.FileError(str(file), error.strerror) from error


if __name__ == "__main__":
    main()
