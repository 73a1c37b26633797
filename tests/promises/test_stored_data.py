import pytest

import drey
from tests.api.client import Api, Caller, ok, play
from tests.promises.stored import RELEASED, RETRY_KEY, read, restore
from tests.server import Server

FORMATS = sorted(path for path in RELEASED.iterdir() if path.is_dir())
every_format = pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)


def covers(new, old):
    """Whether the new answer has all of the old one."""
    if isinstance(old, dict):
        return all(key in new and covers(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(covers, new, old))
    return new == old


def server_of(folder, tmp_path, redis_url, **settings):
    key_file = folder / "test-server.key"
    return Server(tmp_path, redis_url=redis_url, key_file=key_file, idle_days=36_500, **settings)


def opened(api, table):
    people = [Caller(api, table["id"], token) for token in table["tokens"]]
    assert covers([person.view() for person in people], table["views"])
    assert covers(people[0].spectator.events(), table["events"])
    return people


@every_format
@pytest.mark.parametrize("source", ["raw keys", "backup"])
def test_released_tables_open_as_they_were_and_play_on(folder, source, tmp_path, redis_url):
    restore(folder, source, redis_url)
    stored = read(folder / "answers.json.gz")
    with server_of(folder, tmp_path, redis_url, workers=0) as server, Api(server.url) as api:
        tables = [opened(api, table) for table in stored]
        listed = ok(api.get("/v1/tables", params={"limit": 100}))["items"]
        assert {item["id"] for item in listed} == {table["id"] for table in stored}
        server.stop()
        server.settings["workers"] = 1
        server.start()
        for people in tables:
            host, before = people[0], people[0].view()
            if before["status"] == "waiting":
                assert ok(host.post("chat", headers=RETRY_KEY, text="anyone?")) == before
                ok(host.post("start"))
            if len(people) == 1:
                ok(host.post("leave"))
                host.wait_for(lambda view: view["ending"])
            else:
                play(people, moves=10_000)
            assert host.view()["status"] == "finished"
            assert drey.verify(host.get("history").content).verdict == "sound"


@every_format
def test_released_archives_are_served_to_the_same_tokens(folder, tmp_path, redis_url):
    ended = [table for table in read(folder / "answers.json.gz") if table["views"][0]["ending"]]
    settings = {"workers": 0, "archive_dir": folder / "archive"}
    with server_of(folder, tmp_path, redis_url, **settings) as server, Api(server.url) as api:
        assert len([opened(api, table) for table in ended]) >= 3
