"""Looking back at a finished table."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.visitor import FINGER


@pytest.mark.long
def test_a_replay_shows_any_move_as_any_seat_saw_it_with_that_seats_review(visitor):
    visitor.sit_down("nuts", options={"goal": 5})
    final = visitor.play_through_api(lambda view: view["legal_moves"][-1])
    visitor.page.get_by_role("link", name="Review").click()
    page, table = visitor.page, visitor.page.locator(".replay")
    hand = page.locator(".hand .title")

    def titles(seat, at):
        cards = visitor.api(f"?seat={seat}&at={at}")["state"]["players"][seat]["hand"]
        return [card.replace("_", " ").title() for card in cards]

    moves = [e for e in visitor.api("/events")["items"] if e["type"] == "move_made"]
    expect(hand).to_have_text(titles(0, moves[0]["version"] - 1))
    expect(page.get_by_role("img", name="Prospects go from")).to_be_visible()

    costly = [move for move in visitor.api("/review/0?text=true")["moves"] if move["theme"]]
    assert costly
    expect(page.locator(".mistake")).to_have_count(len(costly))
    worst = costly[-1]
    for size in visitor.sizes():
        page.get_by_role("slider").fill("0")
        page.locator(".mistake").last.click()
        expect(table).to_have_attribute("data-ply", str(worst["ply"]))
        marks = page.locator('[data-mark="Played"]'), page.locator('[data-mark="Better"]')
        chosen = page.locator(".mistake[aria-current]")
        visitor.check_in_view(chosen, page.get_by_label("Verdict"), marks[0].or_(marks[1]))
        assert chosen.bounding_box()["height"] >= FINGER, size
    for side in ("played", "best"):
        expect(page.get_by_label("Verdict")).to_contain_text(worst[side]["text"])
    expect(visitor.prompt).to_contain_text(f"about to be made: {worst['played']['text']}")
    visitor.check_screen()

    page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(re.compile(f"/0/{worst['ply'] - 1}$"))
    page.reload()
    expect(table).to_have_attribute("data-ply", str(worst["ply"] - 1))

    page.get_by_role("slider").fill("2")
    page.get_by_label("Seen and reviewed as").select_option(label="As Bot 1 saw it")
    expect(hand).to_have_text(titles(1, moves[2]["version"] - 1))

    page.get_by_role("slider").fill(str(final["ply"] - 2))
    visitor.button("Play").click()
    expect(table).to_have_attribute("data-ply", str(final["ply"]))
    expect(visitor.prompt).to_contain_text(re.compile(r"wins?\."))


@pytest.mark.long
def test_a_review_marks_both_moves_shows_what_was_known_and_can_be_asked_for_again(visitor):
    busy = {"code": "bots_unavailable", "detail": "no worker gave a review"}
    visitor.sit_down("truffles")
    visitor.play_through_api(visitor.keen_move)
    visitor.page.route("**/review", lambda route: route.fulfill(status=503, json=busy), times=1)
    visitor.link("Review").click()
    expect(visitor.page.get_by_text("The bots are too busy just now.")).to_be_visible()
    visitor.button("Try again").click()
    visitor.page.locator(".mistake", has_text="Lift").last.click()
    for mark in ("Played", "Better"):
        expect(visitor.page.locator(f'.piece[data-mark="{mark}"]')).to_have_count(1)
    expect(visitor.page.locator(".pile .memo").first).to_be_visible()
    visitor.excuse("status of 503")


@pytest.mark.long
def test_a_table_of_bots_is_watched_to_its_end(visitor):
    visitor.visit("new/truffles")
    visitor.page.get_by_role("radio", name="Easy").check()
    visitor.page.get_by_role("checkbox", name="Expert").check()
    visitor.button("Watch bots play").click()
    expect(visitor.result).to_contain_text(re.compile(r"wins?\..*dots"))
    expect(visitor.button("Rematch")).to_have_count(0)
