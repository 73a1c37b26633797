"""Reloads, lost servers, lost answers, many tabs and refusals."""

import re

import pytest
from playwright.sync_api import expect

from tests.server import Server
from tests.waiting import until
from tests.web.visitor import TOUCH


def own_moves(visitor):
    events = visitor.api("/events")["items"]
    return [e["data"] for e in events if e["type"] == "move_made" and e["data"]["seat"] == 0]


def test_a_reload_puts_the_player_back_in_the_seat_with_the_same_board(visitor):
    visitor.sit_down("squirrels")
    visitor.play_until(lambda: visitor.ply >= 4 and not visitor.page.locator(".picked").count())
    before = visitor.page.locator(".table").aria_snapshot()
    visitor.page.reload()
    visitor.await_turn()
    assert visitor.page.locator(".table").aria_snapshot() == before


def test_a_move_made_on_the_clock_while_the_server_is_away_waits_and_is_played(arrive, tmp_path):
    with Server(tmp_path) as server:
        visitor = arrive(server.url, **TOUCH)
        visitor.sit_down("truffles", turn_seconds=600)
        visitor.play_until(lambda: visitor.ply >= 4)
        made = len(own_moves(visitor))

        server.kill()
        expect(visitor.notice).to_contain_text("The connection is lost")
        expect(visitor.page.get_by_role("timer")).to_have_text("no contact")
        visitor.page.locator(".pile.target").first.tap()
        expect(visitor.notice).to_contain_text("Waiting to be sent: Lift the")
        expect(visitor.targets).to_have_count(0)
        visitor.check_in_view(visitor.notice, visitor.page.locator(".tools .button"))
        visitor.button("Table…").tap()
        cross = visitor.button("Close").locator("use")
        assert cross.evaluate("drawing => drawing.getBBox().width") > 0

        # The tab is closed, and the move with it were it not kept.
        address, later = visitor.page.url, visitor.another_tab()
        visitor.page.close()
        server.start()
        later.page.goto(address)
        until(lambda: len(own_moves(later)) > made)
        later.await_turn()
        assert [move["by"] for move in own_moves(later)] == ["human"] * (made + 1)
        assert "drey.unsent" not in later.page.evaluate("Object.keys(localStorage).join()")
        later.page.close()
    visitor.excuse("net::ERR_")


def test_the_page_goes_on_by_itself_when_the_server_is_back_with_the_time_given_back(visitor):
    def give_time_back(route):
        view = route.fetch().json()
        route.fulfill(json=view | {"deadline": view["deadline"] + 3_600_000})

    visitor.sit_down("truffles", turn_seconds=600)
    visitor.page.route("**/chat", lambda route: route.abort())
    visitor.say("oink")
    expect(visitor.notice).to_contain_text("Waiting to be sent: Say “oink”")
    visitor.page.route(f"**/{visitor.table_id}?text=true", give_time_back)
    expect(visitor.page.get_by_role("timer")).to_contain_text(re.compile("no contact|1 h"))
    visitor.page.unroute("**/chat")
    expect(visitor.chat).to_contain_text("oink")
    expect(visitor.notice).to_have_count(0)
    expect(visitor.page.get_by_role("timer")).to_contain_text("1 h")
    visitor.page.unroute_all(behavior="ignoreErrors")
    visitor.excuse("net::ERR_FAILED")


def test_a_message_whose_answer_was_lost_is_sent_again_and_said_once(visitor):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    visitor.sit_down("truffles")
    visitor.page.route("**/chat", lose_the_answer, times=1)
    visitor.say("oink")
    expect(visitor.chat).to_contain_text("oink")
    until(lambda: "unsent" not in visitor.page.evaluate("Object.keys(localStorage).join()"))
    assert [e["type"] for e in visitor.api("/events")["items"]].count("chat_sent") == 1
    visitor.excuse("net::ERR_FAILED")


@pytest.mark.long
@pytest.mark.parametrize("count", [7, pytest.param(20, marks=pytest.mark.slow)])
def test_more_tabs_than_a_browser_has_connections_all_move_talk_and_follow(visitor, count):
    tabs = [visitor, *(visitor.another_tab() for _ in range(count - 1))]
    for tab in tabs:
        tab.sit_down("truffles")
    first, last = tabs[0], tabs[-1]
    first.api("/chat", {"text": "heard with no line"})
    expect(first.chat).to_contain_text("heard with no line")
    for tab in (last, first):
        tab.click_any_target()
        tab.say("oink")
        expect(tab.chat).to_contain_text("oink")
        expect(tab.prompt).to_contain_text("Lift a leaf pile")


def test_notices_are_in_a_players_words(visitor):
    visitor.sit_down("truffles")
    visitor.say("pasted\twith a tab")
    expect(visitor.chat).to_contain_text("pasted with a tab")

    def from_the_future(route):
        route.continue_(post_data=route.request.post_data_json | {"ply": 9})

    visitor.page.route("**/moves?*", from_the_future, times=1)
    visitor.click_any_target()
    expect(visitor.notice).to_have_text("The game had moved on, so that move was not played.")
    visitor.excuse("status of 409")


def test_a_refusal_is_shown_in_the_servers_words_and_play_goes_on(visitor):
    def name_the_open_slot(route):
        move = {"type": "lift_pile", "pile": visitor.api()["state"]["open_slot"]}
        route.continue_(post_data=route.request.post_data_json | {"move": move})

    visitor.sit_down("truffles")
    visitor.play_until(lambda: visitor.ply >= 2)
    visitor.page.route("**/moves?*", name_the_open_slot, times=1)
    visitor.click_any_target()
    expect(visitor.page.locator(".notice")).to_have_text(
        "Only a covered slot has a leaf pile to lift."
    )
    visitor.play_until(lambda: visitor.ply >= 3)
    assert len(own_moves(visitor)) == 2
    visitor.excuse("status of 409")


def test_a_wrong_address_leads_back_to_the_games(visitor):
    for fragment in ("nowhere", "new/chess", "table/unknown", "replay/", "player/nobody", "link/x"):
        visitor.visit(fragment)
        expect(visitor.page.get_by_role("heading", name="Nothing buried here")).to_be_visible()
        visitor.page.get_by_role("link", name="Back to the games").click()
        expect(visitor.button("Play Hide Your Nuts")).to_be_visible()
    visitor.excuse("status of 40")


def test_the_checks_notice_a_console_error_a_barrier_and_what_is_small_or_hidden(visitor):
    visitor.visit("nowhere")
    way_back = visitor.link("Back to the games")
    way_back.wait_for()
    visitor.check_in_view(way_back)
    with pytest.raises(AssertionError, match="by 40"):
        visitor.check_in_view(way_back, least=44)
    way_back.evaluate("link => link.style.translate = '0 100vh'")
    with pytest.raises(AssertionError, match="under the edge"):
        visitor.check_in_view(way_back)
    visitor.page.evaluate("document.body.append(document.createElement('button'))")
    assert [barrier.split(":")[0] for barrier in visitor.barriers()][:1] == ["button-name"]
    with visitor.page.expect_console_message():
        visitor.page.evaluate("document.body.setAttribute('style', 'color: red')")
    visitor.excuse("Content Security Policy")
