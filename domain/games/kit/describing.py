"""From an author's class to the description that the catalog takes, or to what is wrong with it."""

import inspect
import re
from abc import ABCMeta
from functools import cache
from pathlib import Path
from typing import Any, cast

import msgspec
from msgspec import inspect as types

from drey.domain.games.kit.errors import RulesError
from drey.domain.games.kit.face import KitGame
from drey.domain.games.kit.moves import (
    Move,
    MoveCodes,
    face_down_fields,
    seen_type,
    snake_case,
    verb_of,
)
from drey.domain.games.kit.rules import Options, Rules
from drey.domain.games.kit.shapes import KitState
from drey.domain.games.kit.words import KitWords

MOST_SEATS = 8


@cache
def described(rules: type[Rules]) -> type[KitGame]:
    """Raises `RulesError`."""
    rules.id = vars(rules).get("id", snake_case(rules.__name__))
    rules.name = vars(rules).get("name", str(rules.id).replace("_", " ").title())
    rules.max_seats = getattr(rules, "max_seats", rules.min_seats)
    _check_class(rules)
    moves = _move_types(rules)
    title = rules.id.title().replace("_", "")
    text = inspect.cleandoc(rules.__doc__ or f"{rules.name} comes with no written rules.")
    paragraphs = [part for part in text.split("\n\n") if not part.startswith("#")] or [rules.name]
    tips = " ".join(
        f"{verb_of(move).capitalize()}: {move.__doc__}" for move in moves if move.__doc__
    )
    words = {"summary": _plain(paragraphs[0]), "tips": _plain(tips)}
    description = {
        "rules": rules,
        "codes": MoveCodes(moves),
        "id": rules.id,
        "name": rules.name,
        "credit": rules.credit,
        "rules_version": rules.version,
        "rules_markdown": f"{text}\n" if text[0] == "#" else f"# {rules.name}\n\n{text}\n",
        "min_seats": rules.min_seats,
        "max_seats": rules.max_seats,
        "options_type": _named(f"{title}Options", _options_type(rules)),
        "state_type": _named(f"{title}State", KitState, tag=rules.id),
        "move_types": moves,
        "seen_move_types": tuple(map(seen_type, moves)),
        "words": type(f"{title}Words", (KitWords,), words),
        "bot_version": rules.bot_version,
        "oldest_bot_version": rules.bot_version,
        "board": _board(rules),
    }
    return cast("type[KitGame]", ABCMeta(title, (KitGame,), description))


def _plain(markdown: str) -> str:
    return " ".join(re.sub("[*`]", "", markdown).split())


def _named(name: str, base: type, **config: Any) -> type:
    """The OpenAPI document knows a type by its name, so each game's has one of its own."""
    about = {"__doc__": base.__doc__ or Options.__doc__}
    return msgspec.defstruct(name, [], bases=(base,), namespace=about, frozen=True, **config)


def _check_class(rules: type[Rules]) -> None:
    if not isinstance(rules.id, str) or not re.fullmatch("[a-z][a-z0-9_]{0,31}", rules.id):
        detail = "up to 32 small letters, digits and underscores, with a letter first"
        raise RulesError(f"its `id` is {rules.id!r}, and must be {detail}")
    for method in ("setup", "legal_moves", "play"):
        if getattr(rules, method) is getattr(Rules, method):
            raise RulesError(f"it has no method `{method}`")
    if rules.__init__ is not object.__init__:
        raise RulesError("its `__init__` would never run: make its attributes in `setup`")
    for name in ("min_seats", "max_seats", "version", "bot_version", "horizon"):
        if type(value := getattr(rules, name)) is not int or value < 1:
            raise RulesError(f"its `{name}` is {value!r}, and must be a whole number from 1")
    if not 2 <= rules.min_seats <= rules.max_seats <= MOST_SEATS:
        raise RulesError(
            f"its `min_seats` and `max_seats` must be from 2 to {MOST_SEATS}, in order"
        )
    if not isinstance(rules.name, str) or not isinstance(rules.credit, str):
        raise RulesError("its `name` and `credit` must be text")


def _move_types(rules: type[Rules]) -> tuple[type[Move], ...]:
    given = getattr(rules, "moves", None)
    moves = tuple(given) if isinstance(given, list | tuple) else (given,)
    if not moves or not all(isinstance(m, type) and issubclass(m, Move) for m in moves):
        raise RulesError("its `moves` must list its subclasses of `Move`: `moves = Bid, Call`")
    if len({move.__struct_config__.tag for move in moves}) < len(moves):
        raise RulesError("two of its `moves` have the same name")
    for move in moves:
        for field in _fields(move):
            is_card = isinstance(field.type, types.StrType | types.IntType | types.LiteralType)
            if field.name in face_down_fields(move) and not is_card:
                raise RulesError(f"`{move.__name__}.{field.name}` is face down, so it is one card")
            if not _is_plain(field.type):
                detail = "an int, a str, a bool, a Literal, or a tuple of them"
                raise RulesError(f"`{move.__name__}.{field.name}` must be {detail}")
    return moves


def _options_type(rules: type[Rules]) -> type[Options]:
    options = rules.Options
    if not isinstance(options, type) or not issubclass(options, Options):
        raise RulesError("its `Options` must be a subclass of `drey.Options`")
    for field in _fields(options):
        kind = field.type
        # Any caller may choose options, so none may be without a limit.
        is_bounded = isinstance(kind, types.IntType) and None not in (kind.ge, kind.le)
        if not is_bounded and not isinstance(kind, types.BoolType | types.LiteralType):
            detail = "a bool, a Literal, or `Annotated[int, between(LEAST, MOST)]`"
            raise RulesError(f"the option `{field.name}` must be {detail}")
        if field.required:
            raise RulesError(f"the option `{field.name}` needs a default")
    try:
        msgspec.convert(msgspec.to_builtins(options()), options)
    except msgspec.ValidationError as error:
        raise RulesError(f"an option's default does not fit it: {error}") from None
    return options


def _fields(struct: type) -> list[types.Field]:
    fields = cast("types.StructType", types.type_info(struct)).fields
    return [msgspec.structs.replace(field, type=bare(field.type)) for field in fields]


def bare(kind: types.Type) -> types.Type:
    return kind.type if isinstance(kind, types.Metadata) else kind


def _is_plain(kind: types.Type) -> bool:
    match kind := bare(kind):
        case types.VarTupleType():
            return _is_plain(kind.item_type)
        case types.TupleType():
            return all(map(_is_plain, kind.item_types))
        case types.UnionType():
            return all(map(_is_plain, kind.types))
    plain = types.IntType, types.StrType, types.BoolType, types.LiteralType, types.NoneType
    return isinstance(kind, plain)


def _board(rules: type[Rules]) -> Path | None:
    if rules.board is None:
        return None
    path = Path(inspect.getfile(rules)).parent / rules.board
    if not path.is_file():
        raise RulesError(f"its `board` is {path}, and there is no such file")
    return path
