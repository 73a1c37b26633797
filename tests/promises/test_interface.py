import json
from copy import deepcopy

import pytest

from tests.promises.breaks import breaks
from tests.promises.interface import RELEASED, interface

OLD = json.loads(RELEASED.read_text())
REQUIRED = {"names": ["--why"], "by_position": False, "required": True, "takes": "text"}


def schema(it, name):
    return it["http"]["components"]["schemas"][name]


def flag(it, name):
    return next(each for each in it["commands"]["serve"] if name in each["names"])


def test_nothing_that_was_released_is_broken():
    assert breaks(OLD, interface()) == []


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda it: it["http"]["paths"].pop("/v1/keys"), "get /v1/keys is gone"),
        (lambda it: schema(it, "Result")["required"].remove("scores"), "no longer always sent"),
        (lambda it: schema(it, "SeatView")["properties"].pop("away"), "SeatView.away is gone"),
        (lambda it: schema(it, "JoinTable")["required"].append("seat"), "newly required"),
        (lambda it: schema(it, "SendChat")["properties"]["text"].update(maxLength=5), "less"),
        (lambda it: schema(it, "TableView")["oneOf"].pop(), "can no longer be"),
        (lambda it: schema(it, "LiftPile")["properties"]["pile"].update(type="string"), "type"),
        (lambda it: it["commands"]["serve"].pop(1), "--port DREY_PORT is gone"),
        (lambda it: flag(it, "--port").update(default="8080"), "--port DREY_PORT is gone or has"),
        (lambda it: flag(it, "--table-limit").update(default="599"), "DREY_TABLE_LIMIT is gone"),
        (lambda it: flag(it, "--port").update(minimum=1), "--port DREY_PORT is gone or has"),
        (lambda it: flag(it, "--log-level")["choices"].pop(), "DREY_LOG_LEVEL is gone or has"),
        (
            lambda it: schema(it, "NutsCreateTable")["properties"]["listed"].pop("default"),
            "default",
        ),
        (lambda it: it["commands"]["verify"].append(REQUIRED), "--why is newly required"),
        (lambda it: it["python"].pop("Match.play"), "Match.play is gone"),
        (lambda it: it["python"].pop("Report.fault.version"), "Report.fault.version is gone"),
        (lambda it: it["python"]["Match"].reverse(), "Match: game is gone or has changed"),
    ],
)
def test_a_break_is_caught(change, complaint):
    new = deepcopy(OLD)
    change(new)
    assert complaint in "\n".join(breaks(OLD, new))


def test_additions_pass():
    new = deepcopy(OLD)
    schema(new, "JoinTable")["properties"]["colour"] = {"type": "string"}
    schema(new, "Result")["properties"]["turns"] = {"type": "integer"}
    schema(new, "Result")["required"].append("turns")
    schema(new, "SendChat")["properties"]["text"]["maxLength"] += 1
    new["commands"]["serve"].append(REQUIRED | {"required": False})
    assert breaks(OLD, new) == []
