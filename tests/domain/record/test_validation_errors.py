from typing import Literal

import msgspec
import pytest

from drey.domain.record.validation_errors import mismatch
from drey.domain.shapes import Move, Record


class Dig(Move, frozen=True, tag="dig"):
    depth: Literal[1, 2]


class Rest(Move, frozen=True, tag="rest"):
    pass


class Plan(Record, frozen=True):
    steps: list[Dig | Rest | None]
    pair: tuple[int, Literal["oak", "elm"]] = (0, "oak")

    def __post_init__(self):
        if not self.steps:
            raise ValueError("a plan needs a step")


@pytest.mark.parametrize(
    ("value", "kind", "path", "choices"),
    [
        ({}, "missing", "$", ()),
        ({"Steps": []}, "unknown", "$", ("steps", "pair")),
        ({"steps": 1, "colour": 2}, "invalid", "$.steps", ()),
        ({"steps": []}, "invalid", "$", ()),
        ({"steps": [None, {}]}, "missing", "$.steps[1]", ()),
        ({"steps": [{"type": "Dig"}]}, "invalid", "$.steps[0].type", ("dig", "rest")),
        ({"steps": [{"type": []}]}, "invalid", "$.steps[0].type", ("dig", "rest")),
        ({"steps": [{"type": "dig", "depth": 3}]}, "invalid", "$.steps[0].depth", (1, 2)),
        ({"steps": [{"type": "dig", "deep": 1}]}, "unknown", "$.steps[0]", ("depth",)),
        ({"steps": [None], "pair": [0, "ash"]}, "invalid", "$.pair[1]", ("oak", "elm")),
    ],
    ids=str,
)
def test_the_first_part_at_fault_is_found_with_what_it_takes(value, kind, path, choices):
    with pytest.raises(msgspec.ValidationError) as refused:
        msgspec.convert(value, Plan)
    found = mismatch(value, Plan, refused.value)
    assert (found.kind, found.path, found.choices) == (kind, path, choices)
