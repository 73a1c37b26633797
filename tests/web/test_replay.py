"""Looking back at a finished table."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.xdist_group("web")


def test_a_replay_shows_any_move_as_any_seat_saw_it_with_that_seats_review(visitor):
    visitor.sit_down("nuts", options={"goal": 5})
    final = visitor.play_through_api(lambda view: view["legal_moves"][-1])
    visitor.page.get_by_role("link", name="Replay").click()
    page, table = visitor.page, visitor.page.locator(".replay")
    hand = page.locator(".hand .title")

    def titles(seat, at):
        cards = visitor.api(f"?seat={seat}&at={at}")["state"]["players"][seat]["hand"]
        return [card.replace("_", " ").title() for card in cards]

    moves = [e for e in visitor.api("/events")["items"] if e["type"] == "move_made"]
    expect(hand).to_have_text(titles(0, moves[0]["version"] - 1))
    expect(page.get_by_role("img", name="Prospects go from")).to_be_visible()
    visitor.check_screen()

    costly = [move for move in visitor.api("/review/0")["moves"] if move["costly"]]
    assert costly
    expect(page.locator(".mistake")).to_have_count(len(costly))
    page.locator(".mistake").last.click()
    expect(table).to_have_attribute("data-ply", str(costly[-1]["ply"]))

    page.get_by_role("slider").fill("2")
    page.get_by_label("Seen and reviewed as").select_option(label="Birch")
    expect(hand).to_have_text(titles(1, moves[2]["version"] - 1))

    page.get_by_role("slider").fill(str(final["ply"] - 2))
    visitor.button("Play").click()
    expect(table).to_have_attribute("data-ply", str(final["ply"]))
    expect(visitor.prompt).to_contain_text(re.compile(r"wins?\."))


def test_a_table_of_bots_is_watched_to_its_end(visitor):
    visitor.visit("new/truffles")
    visitor.page.get_by_role("radio", name="Easy").check()
    visitor.page.get_by_role("checkbox", name="Expert").check()
    visitor.button("Watch bots play").click()
    expect(visitor.result).to_contain_text(re.compile(r"wins?\..*dots"))
    expect(visitor.button("Rematch")).to_have_count(0)
