import json

import pytest

from drey import verify
from tests.api.client import Api, ok
from tests.api.players import Player
from tests.cli.auditing import drey
from tests.server import Server
from tests.waiting import until

pytestmark = pytest.mark.xdist_group("operator")

CUP = {"name": "Cup", "game": "nuts", "seats": 2, "rounds": 9, "turn_seconds": 60}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    settings = {"workers": 0, "rate_limit": 6000, "trusted_proxies": "127.0.0.1"}
    with Server(tmp_path_factory.mktemp("operator"), **settings) as running:
        yield running


@pytest.fixture
def run(server):
    def run(*words, exit_code=0):
        ran = drey(*words, "--data-dir", server.settings["data_dir"], "--redis-timeout", 120)
        assert ran.exit_code == exit_code, ran.output
        return ran.output

    return run


def address(server, text):
    return Api(server.url, headers={"X-Forwarded-For": text})


def started_cup(player):
    id = ok(player.post("/tournaments", bots=["easy"] * 4, **CUP), 201)["id"]
    ok(player.post(f"/tournaments/{id}/start"))
    return id


def test_the_operator_finds_who_uses_most_and_ends_all_of_theirs_alone(server, run):
    with address(server, "2001:db8::1") as hog, address(server, "192.0.2.2") as modest:
        ann, bo, spared = Player.new(hog), Player.new(hog, "Bo"), modest.create()
        cup, seats = started_cup(ann), bo.against(ann)
        for _ in range(20):
            ok(seats[0].post("chat", text="🐿" * 1000))

        def reported():
            most = json.loads(run("usage", "--json", "--top", 1))
            return most["stored"] > 110_000 and most

        most = until(reported)
        assert (most["players"], most["tournaments"]) == ([bo.handle, ann.handle], [cup])
        assert len(most["tables"]) == 5
        header, first, *_ = (shown := run("usage", "--by", "tables")).splitlines()
        assert (header.split()[0], first.split()[0]) == ("CALLER", most["caller"])
        assert "the limit" in shown
        assert f"table {seats[0].table}\n" in run("usage", " 2001:DB8::99 ")

        assert run("end", "caller", most["caller"]) == "Ended 1 tournament and 5 tables.\n"
        assert run("end", "caller", "2001:db8::/64") == "Nothing was left to end.\n"
        assert (seats[1].view()["ending"], spared.view()["status"]) == ("operator", "waiting")


def test_an_audit_accepts_and_reports_what_the_operator_ended(server, run, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with address(server, "192.0.2.3") as api:
        ann = Player.new(api)
        cup, table = started_cup(ann), ann.create(listed=True)
        assert run("end", "table", f"{server.url}/#/table/{table.table}") == "Ended 1 table.\n"
        assert run("end", "table", table.table) == "Nothing was left to end.\n"
        assert verify(table.get("history").content).table.ending == "operator"
        assert "operator" in table.events(text=True)[-1]["text"]
        assert run("end", "tournament", cup) == "Ended 1 tournament and 4 tables.\n"
        seen = ok(ann.get(f"/tournaments/{cup}"))
        assert (seen["status"], seen["ended_by_operator"], seen["tables"]) == ("finished", True, 4)
    audit = drey("audit", server.url, "--state", tmp_path, "--json", "--jobs", 1)
    report = json.loads(audit.stdout)
    assert report["verdict"] == "sound"
    for kind in ("tables", "tournaments"):
        assert f"{kind} that the server's operator ended" in str(report["warnings"])


def test_what_does_not_exist_is_refused_by_its_cause(run):
    assert "no table with this id" in run("end", "table", "nothing", exit_code=2)
    assert "no tournament has this id" in run("end", "tournament", "\x1b[2J", exit_code=2)
    assert "neither an address nor a caller" in run("end", "caller", "", exit_code=2)
