import shutil

import pytest

import drey
from tests.api.client import Api, refused
from tests.api.players import Player
from tests.promises.regular import REGULARS, answers
from tests.promises.stored import read, restore
from tests.promises.test_clubs import lasting
from tests.promises.test_stored_data import covers, server_of
from tests.waiting import until


@pytest.mark.parametrize("folder", sorted(REGULARS.iterdir()), ids=lambda folder: folder.name)
@pytest.mark.parametrize("source", ["raw keys", "backup"])
def test_all_that_a_regular_had_opens_as_it_was(folder, source, tmp_path, redis_url):
    restore(folder, source, redis_url)
    kept, settings = read(folder / "answers.json.gz"), {"workers": 0}
    if source == "raw keys":
        settings["archive_dir"] = shutil.copytree(folder / "archive", tmp_path / "archive")
    with server_of(folder, tmp_path, redis_url, **settings) as server, Api(server.url) as api:
        ann, old = Player(api, *kept["player"]), lasting(kept["answers"])
        until(lambda: covers(answers(ann, kept["paths"]), old), "the answers of old")
        reader = Player(api, ann.handle, kept["reader"])
        assert refused(reader.post("/seeks", game="nuts", seats=2)) == (403, "insufficient_scope")
        report = drey.verify(ann.get(f"{kept['paths'][-1]}/history").content)
        assert (report.verdict, report.deal) == ("sound", "cut")
