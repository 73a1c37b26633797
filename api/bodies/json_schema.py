"""JSON Schemas as data, for the answers and the document that hold them."""

import copy
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from drey.domain.games.game import AnyGame

Schema = dict[str, Any]


def options_schema(game: type[AnyGame]) -> Schema:
    """A game's options with their defaults, complete in itself."""
    schema = msgspec.json.schema(game.options_type, ref_template="{name}")
    parts = schema.pop("$defs")
    for node in nodes([schema]):
        if "$ref" in node:
            node.update({**copy.deepcopy(parts[node.pop("$ref")]), **node})
        node.pop("title", None)
    return schema


def nodes(roots: Iterable[Any]) -> Iterator[Schema]:
    """Every schema in these, each before its parts."""
    for node in roots:
        if isinstance(node, dict):
            yield node
            yield from nodes(node.get("properties", {}).values())
            yield from nodes(node.get(key) for key in ("items", "additionalProperties"))
            for key in ("anyOf", "oneOf", "prefixItems"):
                yield from nodes(node.get(key, ()))
