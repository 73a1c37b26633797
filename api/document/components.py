"""Named schemas, written by msgspec from types."""

import json
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import msgspec

from drey.api.bodies.json_schema import Schema, nodes

_PREFIX = "#/components/schemas/"


def ref(name: str) -> Schema:
    return {"$ref": _PREFIX + name}


def name_in(reference: Schema) -> str:
    return str(reference.get("$ref", "")).removeprefix(_PREFIX)


@cache
def named(name: str) -> type:
    """Stands for a schema by its name, where msgspec expects a type."""
    return type(name, (), {})


def schemas_of(shape: Any) -> tuple[Schema, dict[str, Schema]]:
    """A type's schema, and the named ones that it refers to."""
    (root,), parts = msgspec.json.schema_components(
        [shape], schema_hook=lambda named: ref(named.__name__), ref_template=_PREFIX + "{name}"
    )
    for node in nodes([root, *parts.values()]):
        if "$ref" in node:
            node["$ref"] = _plain(node["$ref"])
    return root, {_plain(name): schema for name, schema in parts.items()}


def add(found: dict[str, Schema], shape: Any, owner: str = "") -> str:
    """Adds a type's schema and those of its parts, and gives its name.

    Where an earlier game has taken a name for something else, `owner` goes in front of it.
    """
    root, parts = schemas_of(shape)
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
    return name_in(root)


def union(field: str, members: Iterable[tuple[str, str]], description: str) -> Schema:
    """Of the schemas with these names, each beside its value of `field`."""
    distinct = dict.fromkeys(members)
    choices = [ref(name) for _, name in distinct]
    mapping = {tag: _PREFIX + name for tag, name in distinct}
    if len(mapping) < len(choices):  # Two games use one tag, which then discriminates nothing.
        return {"description": description, "anyOf": choices}
    discriminator = {"propertyName": field, "mapping": mapping}
    return {"description": description, "oneOf": choices, "discriminator": discriminator}


def reachable(found: dict[str, Schema], names: Iterable[str]) -> set[str]:
    reached: set[str] = set()
    while fresh := set(names) - reached:
        reached |= fresh
        refs = (node["$ref"] for node in nodes(found[name] for name in fresh) if "$ref" in node)
        names = [target.removeprefix(_PREFIX) for target in refs]
    return reached


def _plain(name: str) -> str:
    """msgspec writes `Hints[Move]` as `Hints_Move_`."""
    return re.sub("_.*_$", "", name)
