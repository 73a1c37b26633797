import re
from collections import Counter
from pathlib import Path

import msgspec

from drey.domain.games.nuts.cards import whole_deck
from drey.domain.games.nuts.game import Nuts
from drey.domain.games.nuts.names import CARDS
from drey.domain.record.codec import union_of

ROOT = Path(__file__).parents[4]
PAGE = (ROOT / "docs/games/nuts.md").read_text("utf-8")


def rows(title):
    section = PAGE.split(f"\n## {title}\n")[1].split("\n## ")[0]
    lines = [line.replace("`", "") for line in section.splitlines() if line.startswith("| `")]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def test_the_page_counts_the_cards_as_the_box_does():
    copies = {
        card: int(count)
        for names, counts, _ in rows("Rules")
        for card, count in zip(names.split(", "), counts.split(", "), strict=True)
    }
    assert copies == Counter(CARDS[card] for card in whole_deck())


def test_the_page_has_an_example_of_every_move():
    shown = [msgspec.json.decode(row[1], type=union_of(Nuts.move_types)) for row in rows("Moves")]
    assert Counter(map(type, shown)) == Counter(Nuts.move_types)


def test_the_page_has_an_example_of_every_event_with_nothing_left_out():
    examples = {kind: example for kind, example, _ in rows("Events")}
    assert list(examples) == [fact.kind for fact in Nuts.fact_types]
    for fact in Nuts.fact_types:
        shown = msgspec.json.decode(examples[fact.kind], type=fact)
        assert msgspec.UNSET not in msgspec.structs.astuple(shown)


def test_the_page_lists_the_fields_of_the_state_and_the_options():
    for title, shape in [("State", Nuts.state_type), ("Options", Nuts.options_type)]:
        fields = [field for row in rows(title) for field in row[0].split(", ")]
        assert fields == list(shape.__struct_fields__)


def test_every_ruling_on_the_page_is_named_by_a_test():
    sources = "".join(path.read_text("utf-8") for path in ROOT.glob("tests/**/nuts/test_*.py"))
    tested = set(re.findall(r"_n(\d+)(?=_)", sources))
    assert tested == set(re.findall(r"^\| N(\d+) ", PAGE, re.MULTILINE))
