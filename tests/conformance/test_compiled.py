import json
import os

import pytest

from drey.domain.build import IS_COMPILED
from tests.conformance.fingerprint import fingerprint
from tests.conformance.setups import every_game
from tests.source import ROOT, run_from_source


@every_game
def test_compiled_and_uncompiled_code_give_the_same_games(game):
    if not IS_COMPILED and not os.environ.get("DREY_TEST_BUILT"):
        pytest.skip("needs the compiled copy that ./test builds")
    done = run_from_source(ROOT, "tests.conformance.fingerprint", game)
    assert done.returncode == 0, done.stderr
    compiled, marks = json.loads(done.stdout)
    assert (IS_COMPILED, compiled) == (True, False)
    assert marks == fingerprint(game)
