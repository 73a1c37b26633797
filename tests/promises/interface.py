"""The routes, flags and Python names as data. To record those of another release:

python -m tests.promises.interface NUMBER
"""

import inspect
import json
import re
import sys
from pathlib import Path

import click
import msgspec

import drey
from drey.cli.main import main
from tests.source import ROOT

RELEASED = Path(__file__).with_name("released") / "interface.json"
LATER = RELEASED.parent
_DEFAULT = re.compile(r"Default: `(.+)`\.$")
_PROSE = {"description", "summary", "examples", "example", "links", "tags", "info", "title"}


def interface():
    document = json.loads((ROOT / "openapi/openapi.json").read_text("utf-8"))
    return {"http": _without_prose(document), "commands": _commands(), "python": _python()}


def _without_prose(node, are_names=False):
    if isinstance(node, list):
        return [_without_prose(item) for item in node]
    if not isinstance(node, dict):
        return node
    kept = {key: value for key, value in node.items() if are_names or key not in _PROSE}
    if stated := not are_names and _DEFAULT.search(str(node.get("description"))):
        kept["default"] = stated[1]
    return {k: _without_prose(v, k == "properties" and not are_names) for k, v in kept.items()}


def _commands():
    context = click.Context(main)
    return {
        name: [_flag(flag) for flag in main.get_command(context, name).params]
        for name in main.list_commands(context)
    }


def _flag(flag):
    is_option = isinstance(flag, click.Option)
    bounds = {
        "minimum": getattr(flag.type, "min", None),
        "maximum": getattr(flag.type, "max", None),
    }
    return {
        "names": [*flag.opts, *flag.secondary_opts, *filter(None, [flag.envvar])] * is_option,
        "by_position": not is_option,
        "required": flag.required,
        "takes": "nothing" if is_option and flag.is_flag else flag.type.name,
        "default": repr(flag.to_info_dict()["default"]),
        "choices": list(getattr(flag.type, "choices", ())),
        **{key: bound for key, bound in bounds.items() if bound is not None},
    }


def _python():
    found = {}
    for name in drey.__all__:
        _describe(found, name, getattr(drey, name))
    _describe(found, "refusal", drey.Refusal("cause", "detail"), vars(drey.Refusal("", "")))
    return found


def _describe(found, name, thing, members=()):
    found[name] = []
    if isinstance(thing, type) and issubclass(thing, msgspec.Struct):
        _describe_fields(found, name, msgspec.inspect.type_info(thing))
        return
    # An exception with no `__init__` of its own has no signature.
    if callable(thing) and getattr(thing, "__init__", None) is not Exception.__init__:
        found[name] = [
            {
                "names": [parameter.name],
                "by_position": parameter.kind != parameter.KEYWORD_ONLY,
                "required": parameter.default is parameter.empty,
                "default": repr(parameter.default),
            }
            for parameter in inspect.signature(thing).parameters.values()
        ]
    for member in vars(thing) if isinstance(thing, type) else members:
        if not member.startswith("_"):
            _describe(found, f"{name}.{member}", getattr(thing, member))


def _describe_fields(found, name, shape):
    for field in getattr(shape, "fields", ()):
        found[f"{name}.{field.name}"] = []
        _describe_fields(found, f"{name}.{field.name}", field.type)
    for part in (*getattr(shape, "types", ()), getattr(shape, "item_type", None)):
        if part is not None:
            _describe_fields(found, name, part)


if __name__ == "__main__":
    with (LATER / f"interface-{int(sys.argv[1])}.json").open("x") as file:
        print(json.dumps(interface(), separators=(",", ":")).replace('},"', '},\n"'), file=file)
