import json
import logging

from drey.cli.logs import JsonFormatter
from drey.store.errors import Unavailable


def logged(error):
    record = logging.makeLogRecord({"msg": "failed", "exc_info": (type(error), error, None)})
    return JsonFormatter().format(record)


def play(card):
    try:
        return {}[card]
    except KeyError as error:
        raise ValueError(f"{card} is not in the hand") from error


def test_an_exception_is_logged_with_its_places_and_causes_and_without_its_words():
    try:
        play("golden acorn")
    except ValueError as error:
        line = logged(error)
    trace = json.loads(line)["exception"]
    first_line = play.__code__.co_firstlineno
    assert trace[:2] == ["ValueError", f"{__file__}:{first_line + 4} in play"]
    assert trace[-2:] == ["KeyError", f"{__file__}:{first_line + 2} in play"]
    assert "acorn" not in line


def test_a_fault_of_the_store_keeps_its_words():
    assert "Unavailable: Redis does not answer" in logged(Unavailable("Redis does not answer"))
