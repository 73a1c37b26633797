import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from drey.domain.catalog import GAMES
from tests.api.client import abandon, ok, open_streams, play, refused
from tests.waiting import until


def test_an_etag_differs_by_viewer_and_version_and_gives_304(api):
    first, second = api.people("nuts")
    tags = [caller.get().headers["etag"] for caller in (first, second, first.spectator)]
    assert len(set(tags)) == 3
    for sent in (tags[0], f"W/{tags[0]}", f'"other", {tags[0]}', "*"):
        assert first.get(headers={"If-None-Match": sent}).status_code == 304
    assert second.get(headers={"If-None-Match": tags[0]}).status_code == 200
    ok(second.post("chat", text="news"))
    assert first.get(headers={"If-None-Match": tags[0]}).status_code == 200


def test_a_watching_host_and_a_spectator_do_not_share_an_etag(api):
    host = api.create()
    assert host.get().headers["etag"] != host.spectator.get().headers["etag"]


def test_no_shared_cache_may_keep_what_a_seat_is_sent(api):
    first, _ = api.people("nuts")
    view = first.get()
    assert view.headers["cache-control"] == "private, no-cache"
    assert "Authorization" in view.headers["vary"]
    with first.listen() as stream:
        others = [stream, first.get("events"), first.move(), first.post("start")]
    others.append(api.post("/v1/tables", json={"game": "nuts", "seats": 2}))
    assert {answer.headers["cache-control"] for answer in others} == {"no-store"}


@pytest.mark.parametrize("game", GAMES)
def test_past_views_are_those_that_were_seen_and_open_to_all_at_the_end(api, game):
    players = api.people(game)
    spectator, seen = players[0].spectator, []
    for step in range(6):
        play(players, 2, step)
        seen += [(player, player.view()) for player in (*players, spectator)]
    for caller, view in seen:
        assert caller.view(at=view["version"]) == view
    for route in ("", "events", "stream"):
        assert refused(spectator.get(route, seat=0)) == (409, "wrong_status")
        assert refused(players[1].get(route, seat=0)) == (409, "wrong_status")
    last = abandon(players)["version"]
    for _, view in seen:
        if view["you"] is not None:
            assert spectator.view(at=view["version"], seat=view["you"]) == view
    assert spectator.events(seat=1) == players[1].events()
    assert [spectator.view(at=at)["version"] for at in range(1, last + 1)][-1] == last
    assert refused(spectator.get(at=last + 1)) == (404, "no_such_version")
    assert refused(spectator.get(seat=2)) == (409, "no_such_seat")


def test_events_come_in_pages_with_no_gap(api):
    players = api.people()
    version = play(players, 10)["version"]
    events = players[0].events(limit=7)
    assert [event["version"] for event in events] == list(range(1, version + 1))
    assert ok(players[0].get("events", limit=version)) == {"items": events, "next": None}
    assert ok(players[0].get("events", after=version + 5)) == {"items": [], "next": None}


def test_a_long_poll_answers_when_another_process_changes_the_table(api, other_api):
    host = api.create()
    until(lambda: not open_streams(api))
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(host.view, after=1, wait=60)
        until(lambda: open_streams(api))
        ok(host.through(other_api).post("chat", text="news"))
        assert poll.result()["version"] == 2


def test_a_long_poll_that_runs_out_gives_the_view_as_it_stands(api):
    host = api.create()
    before = host.get()
    assert host.view(after=1, wait=1) == before.json()
    unchanged = host.get(headers={"If-None-Match": before.headers["etag"]}, after=1, wait=0)
    assert unchanged.status_code == 304


def test_the_history_is_a_file_that_is_released_at_the_end(api):
    players = api.people()
    spectator = players[0].spectator
    assert refused(spectator.get("history")) == (409, "wrong_status")
    view = abandon(players)
    history = spectator.get("history")
    assert history.headers["content-type"] == "application/jsonl"
    assert spectator.table in history.headers["content-disposition"]
    last = json.loads(history.content.splitlines()[-1])
    assert (last["version"], last["hash"]) == (view["version"], view["head"])
    assert ok(api.get("/v1/keys"))["items"] == [{"public_key": last["data"]["public_key"]}]
    as_text = spectator.get("history", headers={"Accept": "text/plain"})
    assert as_text.headers["content-type"].startswith("text/plain")
    assert as_text.content == history.content
