"""What has been covered again is shown by the memory aid, and stays covered without it."""

import re

from playwright.sync_api import expect


def test_truffles_shows_a_covered_tile_only_with_the_memory_aid(visitor):
    visitor.sit_down("truffles")
    visitor.play_until(lambda: visitor.ply >= 6)
    events = visitor.api("/events")["items"]
    seen = {e["data"]["pile"]: e["data"]["acorns"] for e in events if e["type"] == "acorn_revealed"}
    del seen[visitor.api()["state"]["open_slot"]]
    piles = {slot: visitor.page.locator(f'[data-at="pile:{slot}"]') for slot in seen}
    assert len(piles) > 1

    visitor.page.get_by_label("Memory aid").uncheck()
    for pile in piles.values():
        expect(pile).not_to_contain_text(re.compile(r"\d"))
    assert not re.search("acorn|pile|tile", visitor.log.inner_text())

    visitor.page.get_by_label("Memory aid").check()
    for slot, pile in piles.items():
        expect(pile).to_contain_text(f"hiding {seen[slot]} acorn")
    expect(visitor.log).to_contain_text("tile shows")
    expect(visitor.page.get_by_text("the acorns last seen under that pile")).to_be_visible()


def test_squirrels_shows_what_was_buried_and_where_only_with_the_memory_aid(visitor):
    visitor.sit_down("truffles")
    visitor.page.get_by_label("Memory aid").uncheck()
    visitor.sit_down("squirrels")
    expect(visitor.page.get_by_label("Tip", exact=True)).to_contain_text("The memory aid marks")
    expect(visitor.page.get_by_label("Memory aid")).to_be_checked()
    visitor.page.get_by_label("Memory aid").uncheck()
    visitor.button("Start at B3").click()
    dig = visitor.page.get_by_role("button", name="Dig at").first
    cell = dig.text_content()[-2:]
    dig.click()
    expect(visitor.prompt).to_contain_text("You find")
    visitor.button("Rock, worth 0").first.click()
    expect(visitor.prompt).to_contain_text("You can")
    note = visitor.page.locator(f'[data-at="cell:{cell}"]').get_by_label("Rock was buried here")

    assert not re.search(f"Rock|Acorn|nut|card at {cell}", visitor.log.inner_text())
    expect(visitor.page.locator(".memo")).to_have_count(0)

    visitor.page.get_by_label("Memory aid").check()
    badge = note.bounding_box()
    ground = visitor.page.locator(f'[data-at="cell:{cell}"]').bounding_box()
    assert ground["y"] <= badge["y"]
    assert badge["x"] + badge["width"] <= ground["x"] + ground["width"]
    expect(visitor.page.get_by_text("your burial")).to_be_visible()
    expect(visitor.log).to_contain_text(re.compile(rf"at {cell}\.\s*You bury a Rock"))
