import json

import msgspec

from drey.domain.ledger.entries import Closed
from tests.domain.ratings.vectors import PATH, standings_after


def test_the_model_gives_its_vectors_since_auditors_in_any_language_rely_on_its_name():
    standings, rest = {}, {"table_hash": "0" * 64, "head": "0" * 64, "ended_at": 0}
    vectors = [*map(json.loads, PATH.read_text().splitlines())]
    assert len(vectors) > 200
    for vector in vectors:
        entry = msgspec.convert(vector | rest, Closed)
        assert standings_after(standings, entry) == vector["after"]
