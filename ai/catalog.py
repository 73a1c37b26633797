"""Finding a game's bots: `KNOWLEDGE` in the `knowledge` module of the folder with its id."""

from importlib import import_module
from typing import Any

from drey.ai.search.knowledge import Knowledge


def knowledge_of(game_id: str) -> type[Knowledge[Any]]:
    knowledge: type[Knowledge[Any]] = import_module(f"drey.ai.games.{game_id}.knowledge").KNOWLEDGE
    return knowledge
