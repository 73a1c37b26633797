import hashlib
import time

import drey
from tests.api.client import Api, ok, refused
from tests.api.players import Player
from tests.server import Server
from tests.waiting import until


def pledge(seat, entropy="dés"):
    return seat.post("cut", pledge=hashlib.sha256(entropy.encode()).hexdigest())


def receipt(view, entropy="dés"):
    kept = {"table": view["id"], "seat": view["you"], "entropy": entropy}
    return kept | {"version": view["version"], "head": view["head"]}


def test_a_guest_cuts_and_proves_the_deal(api):
    me = api.create(name="Ann", cut=True, start="now")
    view = me.view()
    assert (view["status"], view["to_move"], view["cut"]["awaited"]) == ("playing", None, [0])
    asked = ok(pledge(me))
    assert asked["cut"]["step"] == "reveal"
    assert ok(me.get("proof"))["opened"]
    assert ok(me.post("cut", entropy="dés"))["cut"] is None
    assert ok(me.post("cut", entropy="dés"))["cut"] is None
    ok(me.post("resign"))
    history = me.get("history").content
    assert drey.verify(history).deal == "cut"
    assert drey.verify(history, receipts=receipt(asked)).deal == "proved"


def test_a_bad_step_is_refused_by_name_and_changes_nothing(api):
    me = api.create(name="Ann", cut=True, start="now")
    assert refused(me.post("cut", entropy="dés")) == (409, "cut_out_of_order")
    asked = ok(pledge(me))
    assert refused(me.post("cut", entropy="des")) == (422, "pledge_mismatch")
    assert refused(pledge(me, "other")) == (409, "cut_out_of_order")
    assert refused(me.post("cut", entropy="dés", head="0" * 64)) == (409, "history_changed")
    assert refused(me.post("cut", entropy="dés", pledge="0" * 64)) == (400, "invalid_field")
    assert refused(me.post("cut")) == (400, "malformed_body")
    assert refused(me.post("cut", head="0" * 64)) == (400, "missing_field")
    assert me.view()["head"] == asked["head"]
    watching = {"game": "truffles", "seats": 2, "cut": True}
    assert refused(api.post("/v1/tables", json=watching)) == (400, "invalid_options")


def test_the_feed_asks_for_each_step_and_a_silent_seat_is_passed_over(api):
    ann, bo = Player.new(api), Player.new(api, "Bo")
    host = ann.create(invite=[bo.handle], cut=True, start="when_full")
    ok(bo.post(f"/tables/{host.table}/seats", cut=True), 201)
    *_, started, first = ann.feed_until("your_cut", host.table)
    assert (started["type"], first["view"]["cut"]["step"]) == ("started", "pledge")
    ok(pledge(host))
    [second] = ann.feed_until("your_cut", host.table, after=first["cursor"])
    assert (second["view"]["cut"]["step"], second["view"]["cut"]["awaited"]) == ("reveal", [0])
    ok(host.post("cut", entropy="dés"))
    ok(host.post("resign"))
    told = [item["type"] for item in bo.feed_until("ended", host.table)]
    assert told.count("your_cut") == 1
    report = drey.verify(host.get("history").content, receipts=receipt(second["view"]))
    assert (report.deal, report.cut.proved_for, report.cut.unpledged) == ("proved", [0], [1])


def test_a_tournaments_tables_are_cut_by_those_who_asked(api):
    ann, bo = Player.new(api), Player.new(api, "Bo")
    terms = {"name": "Cup", "game": "truffles", "seats": 2, "rounds": 1, "turn_seconds": 60}
    path = f"/tournaments/{ok(ann.post('/tournaments', **terms), 201)['id']}"
    ok(ann.post(f"{path}/entries", cut=True))
    ok(bo.post(f"{path}/entries"))
    ok(ann.post(f"{path}/start"))
    view = ann.at(until(ann.tables, "a table")[0]).view()
    assert [seat["name"] for seat in view["seats"] if seat["cuts"]] == [ann.handle]


def test_an_outage_in_mid_cut_spoils_nothing(tmp_path):
    with Server(tmp_path) as server, Api(server.url) as api:
        me = api.create(name="Ann", cut=True, start="now")
        asked = ok(pledge(me))
        server.stop()
        until(lambda: time.time() * 1000 > asked["cut"]["deadline"], "the step's time to pass")
        server.start()
        assert me.view()["cut"]["deadline"] > time.time() * 1000
        ok(me.post("cut", entropy="dés"))
        ok(me.post("resign"))
        assert drey.verify(me.get("history").content, receipts=receipt(asked)).deal == "proved"
