"""The plugin by which msgspec writes Litestar's schemas.

Litestar's own lack `additionalProperties: false`, discriminators, the lengths of tuples and the
limits on items, and cannot know that a view or a move is any one of the games'.
"""

import copy
import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, get_args

from litestar import Response
from litestar.openapi import spec
from litestar.plugins import OpenAPISchemaPlugin
from litestar.typing import FieldDefinition
from msgspec import Struct

from drey.api.bodies.json_schema import Schema, nodes
from drey.api.document.components import name_in, reachable, ref, schemas_of
from drey.api.document.game_schemas import UNIONS, game_schemas
from drey.api.http.problems import KINDS, Problem
from drey.domain import terms
from drey.domain.players.scopes import Scope
from drey.store.players.feed_items import ItemType

_VOCABULARY = {
    "Level": (terms.Level, "How strongly a bot plays."),
    "TableStatus": (terms.Status, "Where a table is in its life."),
    "Controller": (terms.Controller, "Who plays a seat."),
    "PlayerKind": (terms.PlayerKind, "Whether a player is a person or a program."),
    "Scope": (Scope, "What a player's token may be used for."),
    "Author": (
        terms.Author,
        "Who made a move. `timeout` is a bot, for a person out of time, and "
        "`replay` is in a practice table's past.",
    ),
    "Ending": (terms.Ending, "Why a table is over."),
    "ProblemCode": (Literal[*KINDS], "What went wrong, for a program to branch on."),
    "FeedItemType": (ItemType, "What a feed's item tells of."),
}
REQUIRED_OF_GUESTS = {"JoinTable": ["name"]}
"""No schema can say "unless a player's token is sent", and all that it allows must be accepted."""
# Not a `oneOf`, of which generators would make a union of nameless types.
_ONE_STEP_OF_A_CUT = {
    "minProperties": 1,
    "dependentSchemas": {"pledge": {"maxProperties": 1}},
    "dependentRequired": {"head": ["entropy"], "signature": ["entropy"]},
}


@dataclass
class _Reference(spec.Schema):
    """Litestar takes its own `Reference` only to a schema that it has written itself."""

    ref: str | None = None


class SchemaPlugin(OpenAPISchemaPlugin):
    """Refers to each struct by name, and gathers their `components`."""

    def __init__(self) -> None:
        self._sent: set[str] = set()
        self._answered: set[str] = set()

    def is_plugin_supported_field(self, field_definition: FieldDefinition) -> bool:
        return _success(field_definition).is_subclass_of(Struct)

    def to_openapi_schema(self, field_definition: FieldDefinition, schema_creator: Any) -> Any:
        is_request = field_definition.name == "data"
        name = self.add(_success(field_definition).annotation, is_request=is_request)
        return _Reference(ref=ref(name)["$ref"])

    def add(self, shape: Any, *, is_request: bool = False) -> str:
        """Gives the name of a struct's schema, which `components` then has."""
        root, parts = schemas_of(shape)
        for node in nodes([root, *parts.values()]):
            if name_in(node) in UNIONS:
                node.update(ref(UNIONS[name_in(node)]))
        known: dict[str, Schema] = {name: {} for name in UNIONS.values()}
        for name in reachable(parts | known, [name_in(root)]) - known.keys():
            if self._found.setdefault(name, parts[name]) != parts[name]:
                raise TypeError(f"two different types are called {name}")
        (self._sent if is_request else self._answered).add(name_in(root))
        return name_in(root)

    def components(self) -> dict[str, Schema]:
        self.add(Problem)
        found = copy.deepcopy(self._found)
        for name in ("MakeMove", "TableMove", "AnswerPuzzle"):
            found[name]["properties"]["move"] = ref("Move")
        found["CutDeal"] |= _ONE_STEP_OF_A_CUT
        for name, fields in REQUIRED_OF_GUESTS.items():
            found[name]["required"] = fields
        sent = reachable(found, self._sent)
        found = {name: found[name] for name in sent | reachable(found, self._answered)}
        _settle_defaults(found, sent)
        for node in list(nodes(found.values())):
            tidy(node)
        for node in nodes(schema for name, schema in found.items() if name not in sent):
            # An answer may gain fields. Generators keep those under a name that `OptionSchema` has.
            has_no_room = "additionalProperties" in node.get("properties", ())
            if node.get("additionalProperties") is False and not has_no_room:
                del node["additionalProperties"]
        for name, (words, description) in _VOCABULARY.items():
            found[name] = {"type": "string", "enum": [*get_args(words)], "description": description}
        return dict(sorted(found.items()))

    @cached_property
    def _found(self) -> dict[str, Schema]:
        return game_schemas()


def _success(returned: FieldDefinition) -> FieldDefinition:
    """A handler's usual answer comes first in its return type. `responses` names any others."""
    while returned.inner_types and (returned.is_union or returned.is_subclass_of(Response)):
        returned = returned.inner_types[0]
    return returned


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
            node.pop("type", None)
            node.update(ref(name))
            return
    if len(kinds := {type(value) for value in values}) == 1:
        node["type"] = {str: "string", int: "integer", bool: "boolean"}[kinds.pop()]
    if len(values) == 1:
        (node["const"],) = node.pop("enum")


def _settle_defaults(found: dict[str, Schema], sent: set[str]) -> None:
    """Generators read `default` as "always present", which is true of answers only."""
    for name, schema in found.items():
        for field, node in schema.get("properties", {}).items():
            if "default" not in node:
                continue
            default = node.pop("default")
            if name not in sent:
                schema["required"].append(field)
            elif default is not None:
                note = f"Default: `{json.dumps(default)}`."
                node["description"] = f"{node.get('description', '')} {note}".lstrip()
