"""One person against bots, from the front page to the result."""

import re
import shlex
import subprocess

import pytest
from playwright.sync_api import expect

from tests.server import DREY
from tests.web.visitor import PHONE

pytestmark = pytest.mark.xdist_group("web")

DARK_PHONE = {**PHONE, "color_scheme": "dark"}


def set_up(visitor, game, *variants, goal=None):
    visitor.visit(f"new/{game}")
    for choice in ("2", "Easy"):
        visitor.page.get_by_role("radio", name=choice, exact=True).check()
    for variant in variants:
        visitor.page.get_by_role("checkbox", name=variant).check()
    if goal:
        visitor.page.get_by_label("Nuts needed to win").fill(str(goal))
    visitor.check_screen()
    visitor.press(visitor.button("Play against bots"))


def test_one_click_on_the_front_page_starts_a_game_which_is_then_listed_there(visitor):
    visitor.visit()
    expect(visitor.page.get_by_role("heading", name="Lobby")).to_be_visible()
    visitor.check_screen()
    visitor.button("Play Trüffeln Schnüffeln").click()
    expect(visitor.prompt).to_contain_text("Pick an orange leaf")
    table = visitor.table_id

    visitor.page.get_by_role("link", name="Games").click()
    expect(visitor.page.get_by_text("You and 2 bots · Your move")).to_be_visible()
    visitor.page.get_by_role("link", name="Continue").click()
    expect(visitor.prompt).to_contain_text("Pick an orange leaf")
    assert visitor.table_id == table


@pytest.mark.parametrize(
    ("game", "variants", "goal", "device", "options"),
    [
        ("nuts", [], 4, DARK_PHONE, {"goal": 4}),
        ("squirrels", ["Shorter Fall"], None, {}, {"shorter_fall": True}),
        ("truffles", ["Clever"], None, {}, {"clever": True, "expert": False}),
    ],
    ids=["nuts-by-touch", "squirrels", "truffles"],
)
def test_a_game_is_played_to_its_end_by_clicking(arrive, game, variants, goal, device, options):
    visitor = arrive(**device)
    set_up(visitor, game, *variants, goal=goal)
    visitor.await_turn()
    visitor.check_screen()
    visitor.play_until(visitor.scrolls_sideways)
    visitor.check_screen()

    view = visitor.api()
    assert view["status"] == "finished"
    assert options.items() <= view["options"].items()
    verdicts = {(): "Nobody wins.", (0,): "You win.", (1,): "Birch wins."}
    verdict = verdicts.get(tuple(sorted(view["result"]["winners"])), "You and Birch win.")
    expect(visitor.result.get_by_role("heading")).to_have_text(verdict)
    assert not re.search(r"undefined|null|NaN|\[object", visitor.page.inner_text("main"))


def test_a_game_is_played_by_keyboard_alone_and_told_to_screen_readers(visitor):
    visitor.sit_down("nuts", options={"goal": 2})
    visitor.page.evaluate(
        """() => {
            window.heard = [];
            const note = (changes) => changes.forEach(({ addedNodes }) =>
                addedNodes.forEach((line) => heard.push(line.textContent)));
            new MutationObserver(note).observe(announcer, { childList: true });
        }"""
    )
    keyboard = visitor.page.keyboard
    keyboard.press("ArrowRight")
    keyboard.press("Enter")
    expect(visitor.page.locator(".picked")).to_have_count(1)
    keyboard.press("Escape")
    expect(visitor.page.locator(".picked")).to_have_count(0)
    while visitor.await_turn():
        expect(visitor.page.locator(".target:focus")).to_have_count(1)
        for _ in range(visitor.chance.randrange(3)):
            keyboard.press("ArrowRight")
        keyboard.press("Enter")
    expect(visitor.result).to_be_focused()
    heard = " ".join(visitor.page.evaluate("heard"))
    assert "You discard" in heard
    assert visitor.result.get_by_role("heading").inner_text() in heard


def test_a_hint_marks_the_clicks_of_the_move_that_the_server_ranks_first(visitor):
    visitor.sit_down("squirrels")
    best = visitor.hinted_move()
    visitor.button("Hint").click()
    expect(visitor.prompt).to_contain_text(f"start at {'ABCD'[best['column']]}{best['row'] + 1}")
    visitor.page.locator(".suggested").click()
    expect(visitor.log).to_contain_text("You start at")
    events = visitor.api("/events")["items"]
    assert next(e["data"]["move"] for e in events if e["type"] == "move_made") == best


def test_the_history_verifies_with_the_offered_receipt_and_a_rematch_begins(visitor, tmp_path):
    visitor.sit_down("nuts", options={"goal": 2})
    visitor.play_out()
    visitor.button("History").click()
    visitor.check_screen()
    command = shlex.split(visitor.page.get_by_label("Check it").input_value())
    with visitor.page.expect_download() as download:
        visitor.page.get_by_role("link", name="Download").click()
    download.value.save_as(tmp_path / download.value.suggested_filename)
    assert command[3] == "--receipt"
    assert int(command[4].split(":")[0]) < visitor.api()["version"]
    audit = subprocess.run([*DREY, *command[1:]], cwd=tmp_path, capture_output=True, text=True)
    assert audit.returncode == 0, audit.stdout + audit.stderr

    finished = visitor.table_id
    visitor.button("Close").click()
    visitor.button("Rematch").click()
    expect(visitor.page).not_to_have_url(re.compile(re.escape(finished)))
    visitor.await_turn()
    assert visitor.api()["status"] != "waiting"


def test_bots_moves_are_shown_one_by_one_and_animated(arrive):
    visitor = arrive(pace="quick", reduced_motion="no-preference")
    visitor.sit_down("truffles", seats=4)
    visitor.page.evaluate(
        """() => {
            window.shown = [];
            const table = document.querySelector(".table");
            const note = () => shown.push([+table.dataset.ply, document.getAnimations().length]);
            new MutationObserver(note).observe(table, { attributeFilter: ["data-ply"] });
        }"""
    )
    visitor.click_any_target()
    visitor.await_turn()
    shown = visitor.page.evaluate("shown")
    assert [ply for ply, _ in shown] == [1, 2, 3, 4]
    assert all(animations > 0 for _, animations in shown)


@pytest.mark.parametrize(("game", "seats"), [("nuts", 10), ("squirrels", 5), ("truffles", 4)])
def test_the_fullest_table_and_its_rules_suit_a_phone_in_the_dark(arrive, game, seats):
    visitor = arrive(**DARK_PHONE)
    visitor.sit_down(game, seats)
    visitor.play_until(lambda: visitor.ply >= seats)
    visitor.check_screen()
    visitor.button("Rules").tap()
    expect(visitor.page.get_by_role("dialog")).to_contain_text("A game by")
    visitor.check_screen()
