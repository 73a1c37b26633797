"""Reloads, lost servers, lost answers, hasty fingers and refusals."""

import pytest
from playwright.sync_api import expect

from tests.server import Server

pytestmark = pytest.mark.xdist_group("web")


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


def test_a_lost_server_shows_and_a_move_made_meanwhile_is_played_on_its_return(arrive, tmp_path):
    with Server(tmp_path) as server:
        visitor = arrive(server.url)
        lost = visitor.page.get_by_text("The connection is lost")
        visitor.sit_down("truffles")
        visitor.play_until(lambda: visitor.ply >= 4)
        made = len(own_moves(visitor))

        server.kill()
        expect(lost).to_be_visible()
        visitor.click_any_target()
        server.start()
        expect(lost).to_be_hidden()
        visitor.await_turn()
        assert len(own_moves(visitor)) == made + 1

        told = visitor.log.inner_text()
        visitor.page.reload()
        visitor.await_turn()
        assert visitor.log.inner_text() == told
        visitor.page.close()
    visitor.excuse("net::ERR_")


def test_a_message_whose_answer_was_lost_is_sent_again_and_said_once(visitor):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    visitor.sit_down("truffles")
    visitor.page.route("**/chat", lose_the_answer, times=1)
    message = visitor.page.get_by_label("Message")
    message.fill("oink")
    message.press("Enter")
    expect(message).to_have_value("")
    assert [e["type"] for e in visitor.api("/events")["items"]].count("chat_sent") == 1
    visitor.excuse("net::ERR_FAILED")


def test_a_double_click_makes_one_move_even_if_the_next_turn_arrives_in_between(visitor):
    visitor.sit_down("squirrels")
    visitor.click_any_target()
    end_turn, mouse = visitor.button("End turn"), visitor.page.mouse
    end_turn.click()
    expect(visitor.log).to_contain_text("round 2")
    end_turn.hover()
    mouse.down(click_count=2)
    mouse.up(click_count=2)
    # Had that been taken as a move, the buttons would have gone at once.
    assert end_turn.count() == 1
    assert visitor.api()["state"]["round"] == 2

    end_turn.dblclick()
    expect(visitor.log).to_contain_text("round 3")
    assert [made["move"]["type"] for made in own_moves(visitor)].count("end_turn") == 2


def test_a_refusal_is_shown_in_the_servers_words_and_play_goes_on(visitor):
    def name_the_open_slot(route):
        move = {"type": "lift_pile", "pile": visitor.api()["state"]["open_slot"]}
        route.continue_(post_data=route.request.post_data_json | {"move": move})

    visitor.sit_down("truffles")
    visitor.play_until(lambda: visitor.ply >= 2)
    visitor.page.route("**/moves", name_the_open_slot, times=1)
    visitor.click_any_target()
    expect(visitor.page.locator(".notice")).to_have_text(
        "Only a covered slot has a leaf pile to lift."
    )
    visitor.play_until(lambda: visitor.ply >= 3)
    assert len(own_moves(visitor)) == 2
    visitor.excuse("409")


def test_a_wrong_address_leads_back_to_the_games(visitor):
    for fragment in ("nowhere", "new/chess", "table/unknown"):
        visitor.visit(fragment)
        expect(visitor.page.get_by_role("heading", name="Nothing buried here")).to_be_visible()
        visitor.page.get_by_role("link", name="Back to the games").click()
        expect(visitor.button("Play Hide Your Nuts")).to_be_visible()
    visitor.excuse("404")


def test_the_checks_notice_a_console_error_and_a_barrier(visitor):
    visitor.visit("nowhere")
    visitor.page.evaluate("document.body.append(document.createElement('button'))")
    assert [barrier.split(":")[0] for barrier in visitor.barriers()][:1] == ["button-name"]
    with visitor.page.expect_console_message():
        visitor.page.evaluate("document.body.setAttribute('style', 'color: red')")
    visitor.excuse("Content Security Policy")
