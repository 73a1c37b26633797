"""docs/history-format.md is true of Drey, and enough for a verifier in another language."""

import json
import re

import msgspec

from drey.audit import verify
from drey.domain.record.events import canonical
from drey.domain.record.facts import TABLE_FACTS
from drey.domain.record.secret import Secret, framed
from tests.source import ROOT

DOCUMENT = (ROOT / "docs/history-format.md").read_text("utf-8")
VECTORS = json.loads(re.search(r"```json\n(.*?)```", DOCUMENT, re.DOTALL)[1])
EXAMPLE = re.search(r"```jsonl\n(.*?)```", DOCUMENT, re.DOTALL)[1].encode()


def test_the_vectors_are_what_drey_computes():
    v, secret = VECTORS, Secret(bytes.fromhex(VECTORS["secret"]))
    assert secret.commitment == v["commitment"]
    assert framed(*v["frame"]["parts"]).hex() == v["frame"]["hex"]
    assert canonical(v["canonical"]["value"]).hex() == v["canonical"]["hex"]
    assert secret.salt(v["salt"]["version"]) == v["salt"]["hex"]
    assert secret.bot_seed(v["bot_seed"]["ply"]).hex() == v["bot_seed"]["hex"]
    assert Secret.from_seed(v["seeded"]["seed"]).value.hex() == v["seeded"]["secret"]
    for each in v["shuffles"]:
        assert secret.shuffled(each["draw"], each["entropy"], each["items"]) == each["order"]
    long = v["long_shuffle"]
    pile = map(str, range(long["size"]))
    assert secret.shuffled(long["draw"], long["entropy"], pile)[:3] == long["top"]


def test_the_example_history_is_sound():
    assert verify(EXAMPLE).verdict == "sound"


def test_the_table_of_events_has_every_type_with_its_members():
    rows = re.findall(r"^\| `([a-z]+_[a-z_]+)` \| (`.*) \|$", DOCUMENT, re.MULTILINE)
    assert {kind: re.findall(r"`(\w+)`", members) for kind, members in rows} == {
        fact.kind: [field.name for field in msgspec.structs.fields(fact)] for fact in TABLE_FACTS
    }
