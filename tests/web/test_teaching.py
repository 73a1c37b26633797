"""A first game explains itself, in the referee's words."""

import pytest
from playwright.sync_api import expect


def words(visitor):
    return visitor.api("?text=true")["text"]


def test_each_decision_is_explained_the_first_time_only_and_tips_can_be_turned_off(visitor):
    tip = visitor.page.get_by_label("Tip", exact=True)
    visitor.sit_down("truffles")
    expect(tip).to_contain_text(words(visitor)["lesson"])
    visitor.click_any_target()
    expect(visitor.prompt).to_contain_text("Lift a leaf pile")
    expect(tip).to_contain_text(words(visitor)["lesson"])

    visitor.sit_down("truffles")
    expect(tip).to_have_count(0)
    visitor.sit_down("squirrels")
    visitor.button("No tips").click()
    visitor.click_any_target()
    expect(visitor.prompt).to_contain_text("You can")
    expect(tip).to_have_count(0)
    visitor.button("Table…").click()
    visitor.page.get_by_role("checkbox", name="Tips").check()
    expect(tip).to_contain_text(words(visitor)["lesson"])


def test_a_hiding_spot_picked_too_soon_says_why_and_discarding_does_not_stand_out(visitor):
    def holds_a_spot(view):
        state = view["state"]
        return state["phase"] == "play" and "nutsack" in state["players"][0]["hand"]

    visitor.sit_down("nuts")
    visitor.play_through_api(visitor.keen_move, stop=holds_a_spot)
    visitor.page.locator(".held", has_text="Nutsack").first.click()
    expect(visitor.prompt).to_contain_text("play a nut card first")
    expect(visitor.page.locator(".objection")).to_have_count(0)
    expect(visitor.button("Discard and end turn")).not_to_contain_class("primary")


def test_a_cell_that_is_barred_says_why_and_nothing_is_played(visitor):
    visitor.sit_down("squirrels")
    visitor.page.locator('[data-at="ground:A1"]').click(force=True)
    expect(visitor.prompt).to_contain_text("may not start on the fox's edge")
    visitor.button("Start at A3").click()
    expect(visitor.prompt).to_contain_text("You can")
    ply = visitor.ply
    for piece, reason in [("forage:north", "where the fox is"), ("ground:D2", "adjacent cell")]:
        visitor.page.locator(f'[data-at="{piece}"]').click(force=True)
        expect(visitor.prompt).to_contain_text(reason)
    assert visitor.api()["ply"] == ply


def test_the_board_says_what_holds_in_winter_and_in_a_variant(visitor):
    def must_dig(view):
        kinds = {move["type"] for move in view["legal_moves"]}
        return view["state"]["season"] == "winter" and "end_turn" not in kinds

    goal = visitor.page.locator(".goal")
    visitor.sit_down("squirrels", options={"shorter_fall": True})
    expect(goal).to_contain_text("Shorter Fall")
    visitor.play_through_api(lambda view: view["legal_moves"][-1], stop=must_dig)
    expect(goal).to_contain_text("It is winter")
    expect(visitor.prompt).to_contain_text("you must dig")
    visitor.sit_down("truffles", options={"clever": True})
    expect(goal).to_contain_text("Clever")


@pytest.mark.parametrize("game", ["nuts", "squirrels", "truffles"])
def test_the_rules_are_the_referees_with_a_picture_for_each_part(visitor, game):
    rules = visitor.context.request.get(f"{visitor.url}/v1/games/{game}/rules").text()
    headings = [line[3:] for line in rules.splitlines() if line.startswith("## ")]
    visitor.visit(f"new/{game}")
    visitor.button("Rules").click()
    sheet = visitor.page.get_by_role("dialog")
    expect(sheet.get_by_role("heading", level=3)).to_have_text(headings)
    expect(sheet.locator(".rule:not(:has(.picture, table))")).to_have_count(0)
    assert not set("|*#") & set(sheet.inner_text())
