from concurrent.futures import ThreadPoolExecutor

from tests.api.client import abandon, new_key, ok, open_streams, refused
from tests.api.players import Player
from tests.waiting import until


def said(caller, **query):
    return [(line["name"], line["text"]) for line in ok(caller.get("chat", **query))["items"]]


def test_people_talk_after_the_end_and_the_history_stays_as_it_was_signed(api):
    ann, bo = players = api.people()
    early, late = new_key(), new_key()
    ok(ann.post("chat", early, text="Good luck"))
    assert refused(ann.get("chat")) == (409, "wrong_status")
    last = abandon(players)
    history = ann.get("history").content
    for _ in range(2):
        ok(ann.post("chat", early, text="Good luck"))
        assert ok(bo.post("chat", late, text="Good game"))["head"] == last["head"]
    ok(ann.post("chat", text="<b>Thanks</b>"))
    assert said(ann.spectator) == [("Seat 1", "Good game"), ("Seat 0", "<b>Thanks</b>")]
    assert ok(bo.get("chat", after=2)) == {"items": [], "next": 2}
    assert ann.get("history").content == history
    assert refused(bo.post("chat", late, text="Other")) == (422, "idempotency_key_reused")
    assert refused(bo.post("chat", text="a\nb")) == (400, "invalid_text")
    assert refused(Player.new(api).at(ann.table).post("chat", text="Hi")) == (403, "not_seated")


def test_a_line_reaches_those_who_wait_for_it_in_any_process(api, other_api):
    ann, bo = players = api.people()
    abandon(players)
    until(lambda: open_streams(api) == 0, "other tests' streams to close")
    with ThreadPoolExecutor(1) as pool:
        heard = pool.submit(said, bo.through(other_api), wait=60)
        until(lambda: open_streams(other_api) == 1, "the long poll")
        ok(ann.post("chat", text="Good game"))
        assert heard.result() == [("Seat 0", "Good game")]


def test_a_line_keeps_its_speaker_when_another_takes_the_seat(api):
    host = api.create(name="Ann")
    bo = host.join("Bo")
    ok(bo.post("chat", text="Bye"))
    ok(bo.post("leave"))
    host.join("Cy")
    ok(host.post("abandon"))
    assert "Bo says: Bye" in [event["text"] for event in host.events(text=True)]
    assert refused(bo.post("chat", text="Still here")) == (401, "token_revoked")
