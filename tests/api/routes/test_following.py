from concurrent.futures import ThreadPoolExecutor

import pytest

from drey.domain.catalog import GAMES
from tests.api.client import abandon, ok, open_streams, play, refused
from tests.api.players import Player
from tests.waiting import until


@pytest.fixture
def ann(api):
    return Player.new(api)


@pytest.fixture
def bob(api):
    return Player.new(api, "Bob")


def types(items):
    return [item["type"] for item in items]


def test_one_stream_plays_every_game_with_no_request_but_moves(ann):
    playing = {ann.create(game, start="now", seed=1).table for game in GAMES}
    asked = {table: [] for table in playing}
    with ann.stream() as feed:
        while playing:
            item = next(feed)
            if item["type"] == "ended":
                playing.remove(item["table_id"])
            elif item["type"] == "your_turn":
                view = item["view"]
                asked[view["id"]].append(view["ply"])
                if len(asked[view["id"]]) <= 8:
                    ok(ann.at(view["id"]).move(view))
                else:
                    ok(ann.at(view["id"]).post("abandon"))
    for table, plies in asked.items():
        moves = [event["data"] for event in ann.at(table).events() if event["type"] == "move_made"]
        assert [move["ply"] for move in moves if move["seat"] == 0] == plies[:8]


def test_a_feed_cut_at_every_item_goes_on_with_no_gap_and_no_repeat(other_api, ann, bob):
    seats = ann.against(bob, seed=1)
    play(seats, 12)
    abandon(seats)
    whole = bob.feed_until("ended", seats[0].table)
    assert types(whole) == ["invited", "started", *["your_turn"] * (len(whole) - 3), "ended"]
    assert (whole[0]["by"], whole[-1]["ending"]) == (ann.handle, "agreed")
    for turn in whole[2:-1]:
        assert turn["view"]["legal_moves"]
        assert turn["view"] == seats[1].view(at=turn["view"]["version"])
    elsewhere = bob.through(other_api)
    for cut, item in enumerate(whole, 1):
        page = ok(elsewhere.get("/me/feed", after=item["cursor"]))
        assert page == {"items": whole[cut:], "next": whole[-1]["cursor"]}
        with elsewhere.stream(last=item["cursor"], limit=2) as feed:
            assert [next(feed) for _ in whole[cut:]] == whole[cut:]


def test_a_long_poll_ends_with_the_first_item(api, ann, bob):
    ann.create(invite=[bob.handle])
    until(lambda: bob.tables())
    now = ok(bob.get("/me/feed", after="now"))
    assert now["items"] == []
    assert ok(bob.get("/me/feed", after=now["next"], wait=1)) == now
    until(lambda: not open_streams(api))
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(bob.get, "/me/feed", after=now["next"], wait=60, text="true")
        until(lambda: open_streams(api))
        table = ann.create(invite=[bob.handle.upper()]).table
        assert [item["table_id"] for item in ok(poll.result())["items"]] == [table]


def test_a_cursor_that_the_feed_does_not_hold_is_refused_by_name(ann):
    ann.feed_until("started", ann.create(start="now").table)
    for headers in ({}, {"Accept": "text/event-stream"}):
        assert refused(ann.get("/me/feed", headers, after="1-0")) == (409, "cursor_expired")
    assert refused(ann.get("/me/feed", after="now\n")) == (400, "invalid_parameter")
    assert refused(ann.get("/me/feed", {"Last-Event-ID": "soon"})) == (400, "invalid_parameter")


def test_a_turn_comes_in_words_if_asked(ann, bob):
    ann.feed_until("your_turn", ann.against(bob)[0].table)
    view = ok(ann.get("/me/feed", text="true"))["items"][-1]["view"]
    assert len(view["text"]["moves"]) == len(view["legal_moves"])
    assert ok(ann.get("/me/tables", text="true"))["items"] == [view]


def test_every_item_has_a_line_to_pass_on_if_asked(ann, bob):
    seats = ann.against(bob)
    ann.feed_until("your_turn", seats[0].table)
    ok(seats[0].post("resign"))
    bob.feed_until("ended", seats[0].table)
    bob.feed_until("rematch_offered", ok(seats[0].post("rematch"), 201)["table"]["id"])
    assert not any("text" in item for item in ok(bob.get("/me/feed"))["items"])
    game = f"game of {GAMES[seats[0].view()['game']].name}"
    invited, started, ended, again = ok(bob.get("/me/feed", text="true"))["items"]
    assert invited["text"] == f"{ann.handle} invites you to a {game}."
    assert started["text"] == f"Your {game} has started."
    assert ended["text"].startswith(f"Your {game} is over. You win by resignation. Scores: ")
    assert again["text"] == f"{ann.handle} offers you another {game}."
    turn = ok(ann.get("/me/feed", text="true"))["items"][2]
    assert turn["text"] == f"It is your move in a {game}."


def test_whoever_is_awaited_hears_that_the_table_was_called_off(ann, bob):
    host = ann.create(invite=[bob.handle])
    bob.comes_to_list([host.table])
    ok(host.post("abandon"))
    assert types(bob.feed_until("ended", host.table)) == ["invited", "ended"]
    assert bob.tables() == []


def test_a_declined_invitation_leaves_the_list_and_brings_no_more_news(ann, bob):
    host = ann.create(invite=[bob.handle])
    bob.comes_to_list([host.table])
    ok(bob.at(host.table).post("decline"))
    ok(host.post("start"))
    ann.feed_until("started", host.table)
    assert bob.tables() == []
    assert types(ok(bob.get("/me/feed"))["items"]) == ["invited"]


def test_a_rematch_is_offered_in_the_feed(ann, bob):
    seats = ann.against(bob)
    abandon(seats)
    again = ok(seats[0].post("rematch"), 201)["table"]["id"]
    offer = bob.feed_until("rematch_offered", again)[-1]
    assert (offer["by"], offer["rematch_of"]) == (ann.handle, seats[0].table)


def test_the_list_is_newest_first_filtered_and_paged(ann, bob):
    mine = ann.against(bob)[0].table
    theirs = bob.against(ann)[0].table
    over = abandon(ann.against(bob))["id"]
    invited = bob.create(invite=[ann.handle]).table
    ann.comes_to_list([invited, over, theirs, mine])
    assert ann.tables(limit=1) == ann.tables(limit=3) == [invited, over, theirs, mine]
    ann.comes_to_list([over], status="abandoned")
    ann.comes_to_list([theirs, mine], status="playing")
    assert ann.tables(turn="mine", limit=1) == [mine]
    assert ann.tables(turn="mine", status="waiting") == []
    assert ok(ann.get("/me/tables", turn="mine"))["items"] == [ann.at(mine).view()]


def test_others_see_only_listed_tables_and_rated_ones_that_have_begun(ann, bob):
    ann.create(start="now")
    ann.create(rated=True)
    bob.create(listed=True, invite=[ann.handle])
    rated = ann.create(rated=True, start="now").table
    listed = ann.create(listed=True).table
    until(lambda: len(ann.tables()) == 5)
    path = f"/players/{ann.handle}/tables"
    bob.comes_to_list([listed, rated], path)
    assert {view["you"] for view in ok(ann.get(path))["items"]} == {None}


def events_in(items):
    return [item["event"] for item in items if item["type"] == "event"]


def test_with_events_every_event_comes_once_and_before_what_it_leads_to(other_api, ann, bob):
    seats = ann.against(bob, "nuts", seed=1)
    for moves in (5, 4):
        play(seats, moves)
        ok(seats[0].post("chat", text=f"After {moves}"))
    whole = ok(bob.get("/me/feed", events=True, text=True))["items"]
    assert events_in(whole) == seats[1].events(text=True)
    assert whole[-1]["text"] == whole[-1]["event"]["text"]
    assert "After 4" in whole[-1]["text"]
    turns = [(n, item["view"]) for n, item in enumerate(whole) if item["type"] == "your_turn"]
    assert turns
    assert all(events_in(whole[:n])[-1]["hash"] == view["head"] for n, view in turns)
    others = [item for item in whole if item["type"] != "event"]
    assert ok(bob.get("/me/feed", text=True))["items"] == others
    elsewhere = bob.through(other_api)
    for cut, item in enumerate(whole, 1):
        page = ok(elsewhere.get("/me/feed", after=item["cursor"], events=True, text=True, limit=3))
        assert page["items"] == whole[cut : cut + 3]
        plain = ok(elsewhere.get("/me/feed", after=item["cursor"], text=True, limit=1))["items"]
        assert plain == [each for each in whole[cut:] if each in others][:1]
    with elsewhere.stream(last=whole[2]["cursor"], limit=2, events=True, text=True) as feed:
        assert [next(feed) for _ in whole[3:]] == whole[3:]


def test_a_host_who_watches_hears_each_event_as_it_happens(api, other_api, ann):
    earlier = ann.create(name=None)
    ok(earlier.post("chat", text="Before now"))
    ann.comes_to_list([earlier.table])
    with ann.through(other_api).stream(after="now", events=True) as feed:
        host, heard = ann.create("nuts", name=None), []

        def hears_all():
            while len(events_in(heard)) < host.view()["version"]:
                heard.append(next(feed))
            return events_in(heard) == host.events()

        assert hears_all()
        guests = [host.join("A"), host.join("B")]
        assert hears_all()
        ok(host.post("start"))
        for _ in range(3):
            play(guests, 1)
            assert hears_all()
        ok(earlier.post("chat", text="After now"))
        assert next(feed)["event"]["data"]["text"] == "After now"


def test_events_are_heard_only_while_a_player_sits(ann, bob):
    host = ann.create(seats=3, invite=[bob.handle])
    bob.comes_to_list([host.table])
    assert types(ok(bob.get("/me/feed", events=True))["items"]) == ["invited"]
    ok(bob.sit(host.table).post("leave"))
    until_left = host.spectator.events()
    ok(host.post("chat", text="Behind his back"))
    ok(host.post("abandon"))
    ann.feed_until("ended", host.table)
    until(lambda: events_in(ok(bob.get("/me/feed", events=True))["items"]) == until_left)


def test_chat_writes_nothing_to_the_feed_of_a_player_who_does_not_ask_for_events(ann, bob):
    seats = ann.against(bob)
    cursors = [bob.feed_until("started", seats[0].table)[-1]["cursor"]]
    ok(seats[0].post("chat", text="Hello"))
    assert events_in(ok(ann.get("/me/feed", events=True))["items"])[-1]["type"] == "chat_sent"
    assert ok(bob.get("/me/feed", after="now"))["next"] == cursors[0]
