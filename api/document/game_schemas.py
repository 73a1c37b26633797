"""The schemas that differ by game, and the unions of those, made from the catalog."""

import copy
from collections.abc import Iterable
from typing import Any

from drey.api.bodies import answers, requests, tournaments
from drey.api.bodies.json_schema import Schema, nodes
from drey.api.document.components import add, name_in, named, ref, schemas_of, union
from drey.domain.catalog import GAMES
from drey.domain.games.game import AnyGame
from drey.domain.record.codec import specialised
from drey.domain.record.facts import TABLE_FACTS, MoveMade, TableCreated
from drey.domain.table.filter import SeenEvent
from drey.domain.table.views import View

UNIONS = {
    "View": "TableView",
    "SeenEvent": "Event",
    **{
        name: name
        for name in ("Move", "Listing", "CreateTable", "Seek", "Tournament", "CreateTournament")
    },
}
"""The types that stand for any game's, by their names, and the union that documents each."""

_FIELD_NOTES = {
    "version": "How many events the table has had.",
    "head": "The hash of event `version`. Keep it as a receipt for `drey verify`.",
    "ply": "How many moves have been made. Send it with the next one.",
    "you": "The caller's seat; null for a spectator.",
    "host": "Whether the caller's token is the host's.",
    "legal_moves": "Every move that the caller may make now. Send one back unchanged.",
    "state": "What the caller sees on the table; null before the start.",
    "deadline": "When the person to move runs out of time, in Unix milliseconds.",
    "hints": "Whether the table allows hints even with several people.",
    "may_ask_hints": "Whether the caller may ask for hints, when it is their move.",
    "seeded": "Whether the host chose the shuffles, and so can know the cards.",
    "commitment": "The SHA-256 of the table's secret, which the last event reveals.",
    "created_at": "In Unix milliseconds.",
    "updated_at": "When event `version` happened, in Unix milliseconds.",
}


def game_schemas() -> dict[str, Schema]:
    found: dict[str, Schema] = {}
    for game in GAMES.values():
        _add_game(found, game)
    _add_unions_of_games(found)
    _add_events(found)
    return found


def _add_game(found: dict[str, Schema], game: type[AnyGame]) -> None:
    title = _title(game)
    options, state = add(found, game.options_type, title), add(found, game.state_type, title)
    moves = _moves(found, game, game.move_types)
    found[f"{title}Move"] = union("type", moves, f"A move of {game.name}.")
    shapes = {
        "View": specialised(View, named(options), named(state), named(f"{title}Move")),
        "Listing": answers.Listing,
        "TableCreated": specialised(TableCreated, named(options)),
        "CreateTable": requests.CreateTable,
        "Seek": requests.Seek,
        "Tournament": tournaments.Tournament,
        "CreateTournament": requests.CreateTournament,
    }
    for name, shape in shapes.items():
        found[title + name] = found.pop(add(found, shape))
        found[title + name]["properties"]["game"] = {"enum": [game.id]}
    del found[f"{title}CreateTable"]["properties"]["from"]
    found[f"{title}CreateTable"]["required"] = ["game", "seats"]
    for name in ("Listing", "Tournament"):
        found[title + name]["properties"]["options"] = ref(options)
    for field, note in _FIELD_NOTES.items():
        found[f"{title}View"]["properties"][field]["description"] = note
    for name in ("CreateTable", "Seek", "CreateTournament"):
        asked = found[title + name]["properties"]
        asked["seats"].update(minimum=game.min_seats, maximum=game.max_seats)
        if "options" in asked:
            asked["options"] = ref(_add_partial(found, options))


def _add_partial(found: dict[str, Schema], name: str) -> str:
    """A twin for requests, in which what has a default may be left out."""
    twin = found[f"Partial{name}"] = copy.deepcopy(found[name])
    for node in list(nodes([twin])):
        if "$ref" in node:
            node.update(ref(_add_partial(found, name_in(node))))
    return f"Partial{name}"


def _add_unions_of_games(found: dict[str, Schema]) -> None:
    for name, part, description in (
        ("TableView", "View", "A table as the caller sees it."),
        ("Listing", "Listing", "A table in the lobby."),
        ("TableCreated", "TableCreated", "Everything in force at a table."),
        ("CreateTable", "CreateTable", "The terms of a new table."),
        ("Seek", "Seek", "The game that you want, on its standard options."),
        ("Tournament", "Tournament", "A tournament and its standings."),
        ("CreateTournament", "CreateTournament", "The terms of a new tournament."),
    ):
        members = [(game.id, _title(game) + part) for game in GAMES.values()]
        found[name] = union("game", members, description)
    # Practice names no game, so this one union can have no discriminator.
    del found["CreateTable"]["discriminator"]
    found["CreateTable"]["oneOf"].append(ref(add(found, requests.CreatePracticeTable)))
    sent = [move for game in GAMES.values() for move in _moves(found, game, game.move_types)]
    seen = [move for game in GAMES.values() for move in _moves(found, game, game.seen_move_types)]
    found["Move"] = union("type", sent, "A move of any game.")
    found["SeenMove"] = union("type", seen, "A move, less what the caller may not know of it.")


def _add_events(found: dict[str, Schema]) -> None:
    envelope = found.pop(add(found, SeenEvent))
    envelope["additionalProperties"] = False
    del found["Fact"]
    owned = [(fact, _title(game)) for game in GAMES.values() for fact in game.fact_types]
    members = []
    for fact, owner in (*((fact, "") for fact in TABLE_FACTS), *owned):
        shape = specialised(fact, named("SeenMove")) if fact is MoveMade else fact
        data = fact.__name__ if fact is TableCreated else add(found, shape, owner)
        members.append((fact.kind, f"{data}Event"))
        found[f"{data}Event"] = event = copy.deepcopy(envelope)
        event["description"] = found[data].get("description", "")
        event["properties"].update(type={"enum": [fact.kind]}, data=ref(data))
        event["properties"]["at"]["description"] = "In Unix milliseconds."
        event["properties"]["text"]["description"] = "With `text=true`: its sentence."
    found["Event"] = union("type", members, envelope["description"])


def _title(game: type[AnyGame]) -> str:
    return game.id.title().replace("_", "")


def _moves(
    found: dict[str, Schema], game: type[AnyGame], moves: Iterable[Any]
) -> list[tuple[str, str]]:
    return [(move.__struct_config__.tag, _add_move(found, game, move)) for move in moves]


def _add_move(found: dict[str, Schema], game: type[AnyGame], move: Any) -> str:
    if game.package is None:
        return add(found, move, _title(game))
    # An author may give a move any name, even one that the API has for something else.
    (schema,) = schemas_of(move)[1].values()
    found[name := f"{_title(game)}{move.__name__}Move"] = schema
    return name
