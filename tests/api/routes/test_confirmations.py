from tests.api.client import ok, play, refused
from tests.api.players import Player

CHANGED = 409, "table_changed"


def test_freeing_a_seat_never_strikes_whoever_has_taken_it_since(api):
    host = api.create(seats=3, name="Ann", bot_levels=[None, "master"])
    first = host.join("Bo")
    shown = host.view()["version"]
    ok(first.post("leave"))
    second = host.join("Bo")
    assert refused(host.post("unseat", seat=1, version=shown)) == CHANGED
    assert refused(host.post("unseat", seat=1, version=99)) == CHANGED
    shown = second.view()["version"]
    ok(host.join("Cy").post("chat", text="Hello"))
    for _ in range(2):
        seat = ok(host.post("unseat", seat=1, version=shown))["seats"][1]
        assert (seat["name"], seat["level"]) == (None, "master")


def test_a_start_gives_bots_only_the_seats_that_were_shown_as_empty(api):
    host = api.create(name="Ann")
    bo = host.join("Bo")
    shown = host.view()["version"]
    ok(bo.post("leave"))
    assert refused(host.post("start", version=shown)) == CHANGED


def test_a_clock_is_called_only_on_the_turn_that_was_shown(api):
    players = api.people(seats=3)
    shown = players[2].view()
    play(players, 1)
    assert refused(players[2].post("clock", version=shown["version"])) == CHANGED
    assert ok(players[2].post("clock", version=players[2].view()["version"]))["deadline"]


def test_leaving_a_waiting_table_never_turns_into_resigning_a_rated_game(api):
    ann, bo = Player.new(api), Player.new(api)
    host = ann.create(rated=True, turn_seconds=600, start="when_full")
    shown = host.view()["version"]
    bo.sit(host.table)
    for call in ("leave", "abandon", "resign"):
        assert refused(host.post(call, version=shown)) == CHANGED
    assert host.view()["status"] == "playing"


def test_a_view_and_the_lobby_name_the_host_and_whom_each_seat_is_held_for(api):
    ann, bo = Player.new(api), Player.new(api)
    host = ann.create(seats=3, invite=[bo.handle], listed=True)
    (listed,) = (row for row in ok(api.get("/v1/tables"))["items"] if row["id"] == host.table)
    for shown in (listed, host.spectator.view()):
        assert (shown["host_name"], shown["free_seats"]) == (ann.handle, [2])
        seats = [(seat["host"], seat["held"], seat["held_for"]) for seat in shown["seats"]]
        assert seats == [(True, False, None), (False, True, bo.handle), (False, False, None)]
    assert host.view(text=True)["text"]["prompt"] == f"Waiting for {bo.handle}."
    assert (
        bo.sit(host.table).view(text=True)["text"]["prompt"]
        == f"Waiting for {ann.handle} to start."
    )


def test_every_answer_says_when_it_was_sent_on_the_clock_of_events(api):
    host = api.create(name="Ann")
    before = host.get()
    answers = [host.get(headers={"If-None-Match": before.headers["etag"]}), host.get("history")]
    at = ok(host.post("chat", text="Now"))["updated_at"]
    assert [answer.status_code for answer in answers] == [304, 409]
    for answer in answers:
        assert before.json()["updated_at"] <= int(answer.headers["x-server-time"]) <= at


def test_those_who_wait_are_told_who_sits_or_declines_and_whoever_is_freed_is_told(api):
    ann, bo, cy, di = (Player.new(api) for _ in range(4))
    host = ann.create(seats=4, invite=[bo.handle, cy.handle, di.handle])
    bo.sit(host.table)
    ok(cy.at(host.table).post("decline"))
    for seat in (3, 1):
        ok(host.post("unseat", seat=seat))
    bo.comes_to_list([])
    bo.sit(host.table)
    bo.comes_to_list([host.table])
    ok(host.post("abandon"))
    told = [item["type"] for item in ann.feed_until("ended", host.table)]
    assert told == ["seats_changed"] * 3 + ["ended"]
    assert di.feed_until("seats_changed", host.table)[-1]["view"]["you"] is None
    shown = [item["view"] for item in bo.feed_until("ended", host.table) if "view" in item]
    assert [view["you"] for view in shown] == [1, 1, None]


def test_a_feed_that_is_read_late_offers_a_turn_once(api):
    players = ann, *others = [Player.new(api) for _ in range(3)]
    table = ann.create("nuts", 3, start="when_full").table
    for other in others:
        other.sit(table)
    mover = players[ann.at(table).view()["to_move"]]
    items = [item for each in players for item in each.feed_until("started", table)]
    changes = [item["view"] for item in items if item["type"] == "seats_changed"]
    assert [view["status"] for view in changes] == ["waiting"]
    assert mover.feed_until("your_turn", table)[-1]["view"]["legal_moves"]
