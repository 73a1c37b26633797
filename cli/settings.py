"""Settings as flags. Each is also an environment variable: `DREY_` plus its name."""

import math
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import click
import msgspec
from msgspec import Struct
from msgspec import inspect as shapes

CommandT = TypeVar("CommandT", bound=Callable[..., Any])
SettingsT = TypeVar("SettingsT", bound=Struct)


def setting(name: str, **attributes: Any) -> Callable[[CommandT], CommandT]:
    flag = f"--{name.replace('_', '-')}"
    if isinstance(attributes.get("default"), bool):
        flag = f"{flag}/--no-{flag[2:]}"
    attributes |= {"envvar": variable_of(name), "show_envvar": True, "show_default": True}
    return click.option(flag, name, cls=_Setting, **attributes)


def variable_of(name: str) -> str:
    return f"DREY_{name.upper()}"


def settings_of(kind: type[Struct]) -> Callable[[CommandT], CommandT]:
    """Gives a command a flag for each field. `settings_from` puts them together again."""

    def decorate(command: CommandT) -> CommandT:
        for field in reversed(msgspec.structs.fields(kind)):
            attributes = _attributes(shapes.type_info(field.type))
            command = setting(field.name, default=field.default, **attributes)(command)
        return command

    return decorate


def settings_from(kind: type[SettingsT], flags: Mapping[str, Any]) -> SettingsT:
    try:
        return msgspec.convert({name: flags[name] for name in kind.__struct_fields__}, kind)
    except msgspec.ValidationError as error:
        raise click.UsageError(str(error)) from error


class _Setting(click.Option):
    def resolve_envvar_value(self, ctx: click.Context) -> str | None:
        value = super().resolve_envvar_value(ctx)
        # Kubernetes and Docker's links describe a service that is called drey in DREY_PORT.
        if self.name == "port" and value and value.startswith(("tcp://", "udp://")):
            advice = "it is a service's address, not a port. Set it, or --port, to choose one."
            click.echo(f"Warning: {self.envvar} is passed over: {advice}", err=True)
            return None
        return value


class _Listed(click.types.StringParamType):
    def split_envvar_value(self, rv: str) -> list[str]:
        return rv.replace(",", " ").split()


class _Finite(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a finite number.", param, ctx)
        return number


def _attributes(shape: shapes.Type) -> dict[str, Any]:
    match shape:
        case shapes.Metadata():
            described = (shape.extra_json_schema or {}).get("description")
            return {**_attributes(shape.type), "help": described}
        case shapes.UnionType():
            return _attributes(shape.types[0])
        case shapes.IntType():
            return {"type": click.IntRange(shape.ge, shape.le), "metavar": "N"}
        case shapes.FloatType():
            least = shape.ge if shape.gt is None else shape.gt
            return {"type": _Finite(least, shape.le, min_open=shape.gt is not None), "metavar": "X"}
        case shapes.LiteralType():
            return {"type": click.Choice(shape.values)}
        case shapes.VarTupleType():
            return {"type": _Listed(), "multiple": True}
    return {}
