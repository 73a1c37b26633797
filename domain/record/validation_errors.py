"""Why a plain value does not fit a type, with what would have fitted.

msgspec has one error for every fault, and lists no choices. So a value that it has refused is
walked beside its type, down to the first part that is at fault.
"""

import json
from collections.abc import Iterable, Iterator
from itertools import repeat
from types import UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

import msgspec
from msgspec import Struct
from msgspec.structs import fields

_QUOTED = 40
_EXPLAINED = 300


class Mismatch(NamedTuple):
    kind: Literal["unknown", "missing", "invalid"]
    fault: str
    path: str
    choices: tuple[object, ...] = ()

    def __str__(self) -> str:
        text = f"{self.fault[:_EXPLAINED]} at `{self.path}`"
        return f"{text}; it takes {_listed(self.choices)}" if self.choices else text


def mismatch(value: Any, shape: Any, error: msgspec.ValidationError, path: str = "$") -> Mismatch:
    """`error` is what msgspec raised for this value, and stands unless a part is to blame."""
    members = list(_members(shape))
    if isinstance(value, dict):
        found = _in_object(value, [one for one in members if _is_struct(one)], path)
    elif isinstance(value, list):
        found = _in_array(value, members, path)
    else:
        found = None
    words = [word for one in members if get_origin(one) is Literal for word in get_args(one)]
    return found or Mismatch("invalid", str(error), path, tuple(words))


def _checked(value: Any, shape: Any, path: str) -> Mismatch | None:
    try:
        # By way of JSON, since `convert` takes nothing for a `Raw` field.
        msgspec.json.decode(msgspec.json.encode(value), type=shape)
    except msgspec.ValidationError as error:
        return mismatch(value, shape, error, path)
    return None


def _in_object(value: dict[Any, Any], structs: list[type[Struct]], path: str) -> Mismatch | None:
    if not structs:
        return None
    struct, tag_field = structs[0], structs[0].__struct_config__.tag_field
    if tag_field is not None:
        tags = tuple(one.__struct_config__.tag for one in structs)
        if tag_field not in value:
            return Mismatch("missing", f"Object missing required field `{tag_field}`", path)
        if value[tag_field] not in tags:
            fault = f"Invalid value {value[tag_field]!r:.{_QUOTED}}"
            return Mismatch("invalid", fault, f"{path}.{tag_field}", tags)
        struct = structs[tags.index(value[tag_field])]
    known = {field.encode_name: field for field in fields(struct)}
    for name, part in value.items():
        if name in known:
            if found := _checked(part, known[name].type, f"{path}.{name}"):
                return found
        elif name != tag_field and struct.__struct_config__.forbid_unknown_fields:
            fault = f"Object contains unknown field `{name!s:.{_QUOTED}}`"
            return Mismatch("unknown", fault, path, tuple(known))
    for name, field in known.items():
        if field.required and name not in value:
            return Mismatch("missing", f"Object missing required field `{name}`", path)
    return None


def _in_array(value: list[Any], members: list[Any], path: str) -> Mismatch | None:
    for member in members:
        if get_origin(member) in (list, tuple):
            shapes: Iterable[Any] = get_args(member)
            if get_origin(member) is list or ... in shapes:
                shapes = repeat(get_args(member)[0])
            for index, (part, shape) in enumerate(zip(value, shapes, strict=False)):
                if found := _checked(part, shape, f"{path}[{index}]"):
                    return found
    return None


def _members(shape: Any) -> Iterator[Any]:
    """Each type that `shape` allows, without its constraints."""
    if get_origin(shape) is Annotated:
        yield from _members(get_args(shape)[0])
    elif get_origin(shape) in (Union, UnionType):
        for member in get_args(shape):
            yield from _members(member)
    else:
        yield shape


def _is_struct(shape: Any) -> bool:
    return isinstance(shape, type) and issubclass(shape, Struct)


def _listed(choices: tuple[object, ...]) -> str:
    return ", ".join(f"`{one if isinstance(one, str) else json.dumps(one)}`" for one in choices)
