import json
import re
from pathlib import Path

import msgspec

from drey.domain.games.squirrels.game import Squirrels
from drey.domain.record.codec import union_of
from drey.domain.table.local import LocalTable

PAGE = (Path(__file__).parents[4] / "docs/games/squirrels.md").read_text("utf-8")


def section(title):
    return PAGE.split(f"\n## {title}\n")[1].split("\n## ")[0]


def examples(title):
    return re.findall(r"^\| `(\w+)` \| `(\{.*?\})` \|", section(title), re.MULTILINE)


def test_the_page_has_an_example_of_every_move():
    any_move = union_of(Squirrels.move_types)
    shown = [msgspec.json.decode(example, type=any_move) for _, example in examples("Moves")]
    assert set(map(type, shown)) == set(Squirrels.move_types)


def test_the_page_has_a_whole_example_of_every_event():
    types = {fact.kind: fact for fact in Squirrels.fact_types}
    assert {kind for kind, _ in examples("Events")} == set(types)
    for kind, example in examples("Events"):
        assert msgspec.UNSET not in msgspec.structs.astuple(
            msgspec.json.decode(example, type=types[kind])
        )


def test_the_page_names_every_field_of_the_state_and_the_options():
    for title, shape in [("State", Squirrels.state_type), ("Options", Squirrels.options_type)]:
        assert set(shape.__struct_fields__) <= set(re.findall(r"`(\w+)`", section(title)))


def test_the_example_options_make_a_table():
    options = json.loads(re.search(r"```json(.*?)```", section("Options"), re.DOTALL)[1])
    view = LocalTable.started("squirrels", 2, options, seed=0).view(None)
    assert json.loads(msgspec.json.encode(view.options)) == options


def test_every_ruling_on_the_page_has_a_test():
    sources = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    tested = set(re.findall(r"_s(\d+)(?=_)", sources))
    assert set(re.findall(r"^\| S(\d+) ", PAGE, re.MULTILINE)) == tested
