"""The document's named schemas. msgspec writes them, as Litestar's own would drop constraints."""

import copy
import json
import re
from collections.abc import Iterable
from functools import cache
from typing import Any, Literal, get_args

import msgspec

from drey.api.bodies import answers, ledger, players, requests, tournaments
from drey.api.bodies.json_schema import Schema, nodes
from drey.api.http.problems import KINDS, Problem
from drey.api.routes.operation import Operation
from drey.domain import terms
from drey.domain.advice import Hints, Review
from drey.domain.catalog import GAMES
from drey.domain.games.game import AnyGame
from drey.domain.ledger.proofs import Proof
from drey.domain.record.codec import specialised
from drey.domain.record.facts import TABLE_FACTS, MoveMade, TableCreated
from drey.domain.table.filter import SeenEvent
from drey.domain.table.views import View
from drey.store.players.feeds import ItemType

Tagged = tuple[str, str]
"""A member of a union: its tag, and its schema's name."""

_PREFIX = "#/components/schemas/"
_VOCABULARY = {
    "Level": (terms.Level, "How strongly a bot plays."),
    "TableStatus": (terms.Status, "Where a table is in its life."),
    "Controller": (terms.Controller, "Who plays a seat."),
    "PlayerKind": (terms.PlayerKind, "Whether a player is a person or a program."),
    "Author": (terms.Author, "Who made a move. `timeout` is a bot, for a person out of time."),
    "Ending": (terms.Ending, "Why a table is over."),
    "ProblemCode": (Literal[*KINDS], "What went wrong, for a program to branch on."),
    "FeedItemType": (ItemType, "What a feed's item tells of."),
}
_GROWING = ("Controller", "Author", "Ending", "ProblemCode", "FeedItemType")
"""Words that only answers hold. They may grow, as answers' fields may."""
LATER_WORD = {"type": "string", "description": "One that a later release adds."}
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


def ref(name: str) -> Schema:
    return {"$ref": _PREFIX + name}


def has_text(operation: Operation) -> bool:
    """Whether it takes `text`: a new route does so by answering with tables or events."""
    return any(answer.shape in _shapes_with_text() for answer in operation.answers)


@cache
def _shapes_with_text() -> set[str]:
    found, told = schemas(), {"TableView", "Listing", "Event", "RankedMove"}
    return {name for name in found if not told.isdisjoint(_reachable(found, [name]))}


@cache
def schemas() -> dict[str, Schema]:
    found: dict[str, Schema] = {}
    for game in GAMES.values():
        _add_game(found, game)
    _add_unions_of_games(found)
    _add_events(found)
    for shape in (
        *(
            requests.JoinTable,
            requests.StartTable,
            requests.MakeMove,
            requests.SendChat,
            requests.AskReview,
            requests.FreeSeat,
            requests.Parting,
            requests.CallClock,
            requests.CutDeal,
        ),
        *(answers.GameList, answers.KeyList, answers.PendingReview),
        *(ledger.LedgerIdentity, ledger.Leaderboard, Proof),
        *(answers.Health, answers.ProblemType, Problem),
        specialised(answers.Admission, _named("TableView")),
        answers.Gathering,
        specialised(answers.RematchOffer, _named("TableView")),
        specialised(answers.LobbyPage, _named("Listing")),
        specialised(answers.EventPage, _named("Event")),
        *(requests.RegisterPlayer, requests.IssueToken),
        *(players.Registration, players.IssuedToken, players.TokenList),
        specialised(players.Seating, _named("TableView")),
        specialised(players.TablePage, _named("TableView")),
        specialised(players.FeedItem, _named("TableView")),
        specialised(players.FeedPage, _named("FeedItem")),
        *(requests.EnterTournament, tournaments.FixturePage),
        specialised(tournaments.TournamentPage, _named("Tournament")),
        specialised(Hints, _named("Move")),
        specialised(Review, _named("Move")),
    ):
        _add(found, shape)
    found["MakeMove"]["properties"]["move"] = ref("Move")
    # No schema can say "unless a player's token is sent", and all that it allows must be accepted.
    found["JoinTable"]["required"] = ["name"]
    asked = _reachable(found, [name for name in found if hasattr(requests, name)])
    _settle_defaults(found, asked)
    for node in list(nodes(found.values())):
        tidy(node)
    for name, (words, description) in _VOCABULARY.items():
        found[name] = {"type": "string", "enum": list(get_args(words)), "description": description}
    for node in nodes(schema for name, schema in found.items() if name not in asked):
        # Generators keep unknown fields under that name, which `OptionSchema` has a field of.
        has_no_room = "additionalProperties" in node.get("properties", ())
        if node.get("additionalProperties") is False and not has_no_room:
            del node["additionalProperties"]
    for node in list(nodes(found.values())):
        _leave_room(node)
    return dict(sorted(found.items()))


def _leave_room(node: Schema) -> None:
    """For a later word. The enum stays beside it, as generated clients make a class of that."""
    for field in node.get("properties", {}).values():
        choices = field.get("anyOf") or [{"$ref": field.get("$ref")}]
        if any(ref(name) in choices for name in _GROWING):
            field.pop("$ref", None)
            field.pop("type", None)
            field["anyOf"] = [choices[0], LATER_WORD, *choices[1:]]


def tidy(node: Schema) -> None:
    """Says the same in the ways that client generators understand."""
    node.pop("title", None)
    if node.get("required") == []:
        del node["required"]
    if "discriminator" in node and "anyOf" in node:
        node["oneOf"] = node.pop("anyOf")
    if "anyOf" in node:
        node["anyOf"] = [
            inner
            for one in node["anyOf"]
            for inner in (one["anyOf"] if [*one] == ["anyOf"] else [one])
        ]
    values = node.get("enum", ())
    for name, (words, _) in _VOCABULARY.items():
        if set(values) == set(get_args(words)):
            del node["enum"]
            node.update(ref(name))
            return
    if len(kinds := {type(value) for value in values}) == 1:
        node["type"] = {str: "string", int: "integer", bool: "boolean"}[kinds.pop()]
    if len(values) == 1:
        (node["const"],) = node.pop("enum")


def _add_game(found: dict[str, Schema], game: type[AnyGame]) -> None:
    title = _title(game)
    options, state = _add(found, game.options_type, title), _add(found, game.state_type, title)
    moves = _moves(found, game, game.move_types)
    found[f"{title}Move"] = _union("type", moves, f"A move of {game.name}.")
    shapes = {
        "View": specialised(View, _named(options), _named(state), _named(f"{title}Move")),
        "Listing": specialised(answers.Listing, _named(options)),
        "TableCreated": specialised(TableCreated, _named(options)),
        "CreateTable": requests.CreateTable,
        "Seek": requests.Seek,
        "Tournament": specialised(tournaments.Tournament, _named(options)),
        "CreateTournament": requests.CreateTournament,
    }
    for name, shape in shapes.items():
        found[title + name] = found.pop(_add(found, shape))
        found[title + name]["properties"]["game"] = {"enum": [game.id]}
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
            node.update(ref(_add_partial(found, node["$ref"].removeprefix(_PREFIX))))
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
        found[name] = _union("game", members, description)
    sent = [move for game in GAMES.values() for move in _moves(found, game, game.move_types)]
    seen = [move for game in GAMES.values() for move in _moves(found, game, game.seen_move_types)]
    found["Move"] = _union("type", sent, "A move of any game.")
    found["SeenMove"] = _union("type", seen, "A move, less what the caller may not know of it.")


def _add_events(found: dict[str, Schema]) -> None:
    envelope = found.pop(_add(found, SeenEvent))
    envelope["additionalProperties"] = False
    del found["Fact"]
    owned = [(fact, _title(game)) for game in GAMES.values() for fact in game.fact_types]
    members = []
    for fact, owner in (*((fact, "") for fact in TABLE_FACTS), *owned):
        shape = specialised(fact, _named("SeenMove")) if fact is MoveMade else fact
        data = fact.__name__ if fact is TableCreated else _add(found, shape, owner)
        members.append((fact.kind, f"{data}Event"))
        found[f"{data}Event"] = event = copy.deepcopy(envelope)
        event["description"] = found[data].get("description", "")
        event["properties"].update(type={"enum": [fact.kind]}, data=ref(data))
        event["properties"]["at"]["description"] = "In Unix milliseconds."
        event["properties"]["text"]["description"] = "With `text=true`: its sentence."
    found["Event"] = _union("type", members, envelope["description"])


def _settle_defaults(found: dict[str, Schema], asked: set[str]) -> None:
    """Generators read `default` as "always present", which is true of answers only."""
    for name, schema in found.items():
        for field, node in schema.get("properties", {}).items():
            if "default" not in node:
                continue
            default = node.pop("default")
            if name not in asked:
                schema["required"].append(field)
            elif default is not None:
                note = f"Default: `{json.dumps(default)}`."
                node["description"] = f"{node.get('description', '')} {note}".lstrip()


def _add(found: dict[str, Schema], shape: Any, owner: str = "") -> str:
    """Adds a type's schema and those of its parts, and gives its name.

    Where an earlier game has taken a name for something else, `owner` goes in front of it.
    """
    (root,), parts = msgspec.json.schema_components(
        [shape], schema_hook=lambda named: ref(named.__name__), ref_template=_PREFIX + "{name}"
    )
    for node in nodes([root, *parts.values()]):
        if "$ref" in node:
            node["$ref"] = _plain(node["$ref"])
    parts = {_plain(name): schema for name, schema in parts.items()}
    while taken := next(
        (name for name in parts if found.get(name, parts[name]) != parts[name]), ""
    ):
        if taken.startswith(owner):
            raise TypeError(f"two different types are called {taken}")
        parts[owner + taken] = parts.pop(taken)
        # As text, which also reaches the mappings of discriminators.
        text = json.dumps([root, parts]).replace(f'{_PREFIX}{taken}"', f'{_PREFIX}{owner}{taken}"')
        root, parts = json.loads(text)
    found.update(parts)
    return str(root["$ref"]).removeprefix(_PREFIX)


def _plain(name: str) -> str:
    """msgspec writes `Hints[Move]` as `Hints_Move_`."""
    return re.sub("_.*_$", "", name)


@cache
def _named(name: str) -> type:
    """Stands for a schema by its name, where msgspec expects a type."""
    return type(name, (), {})


def _title(game: type[AnyGame]) -> str:
    return game.id.title().replace("_", "")


def _moves(found: dict[str, Schema], game: type[AnyGame], moves: Iterable[Any]) -> list[Tagged]:
    return [(move.__struct_config__.tag, _add(found, move, _title(game))) for move in moves]


def _union(field: str, members: Iterable[Tagged], description: str) -> Schema:
    distinct = dict.fromkeys(members)
    choices = [ref(name) for _, name in distinct]
    mapping = {tag: _PREFIX + name for tag, name in distinct}
    if len(mapping) < len(choices):  # Two games use one tag, which then discriminates nothing.
        return {"description": description, "anyOf": choices}
    discriminator = {"propertyName": field, "mapping": mapping}
    return {"description": description, "oneOf": choices, "discriminator": discriminator}


def _reachable(found: dict[str, Schema], names: Iterable[str]) -> set[str]:
    reached: set[str] = set()
    while fresh := set(names) - reached:
        reached |= fresh
        refs = (node["$ref"] for node in nodes(found[name] for name in fresh) if "$ref" in node)
        names = [target.removeprefix(_PREFIX) for target in refs]
    return reached
