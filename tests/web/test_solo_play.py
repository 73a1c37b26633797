"""One person against bots, from the front page to the result."""

import re
import shlex
import subprocess

import pytest
from playwright.sync_api import expect

from tests.server import DREY
from tests.web.checker import node_verdict
from tests.web.visitor import PROVED, TOUCH


def set_up(visitor, game, *variants, goal=None):
    visitor.visit(f"new/{game}")
    for choice in ("2", "Easy"):
        visitor.page.get_by_role("radio", name=choice, exact=True).check()
    for variant in variants:
        visitor.page.get_by_role("checkbox", name=variant).check()
    if goal:
        visitor.page.get_by_label("Nuts needed to win").fill(str(goal))
    visitor.press(visitor.button("Play against bots"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "variants", "goal", "device", "options"),
    [
        ("nuts", [], 4, TOUCH, {"goal": 4}),
        ("squirrels", ["Shorter Fall"], None, {}, {"shorter_fall": True}),
        ("truffles", ["Clever"], None, {}, {"clever": True, "expert": False}),
    ],
    ids=["nuts-by-touch", "squirrels", "truffles"],
)
def test_a_game_is_played_to_its_end_by_clicking(arrive, game, variants, goal, device, options):
    visitor = arrive(**device)
    set_up(visitor, game, *variants, goal=goal)
    visitor.play_out()

    view = visitor.api()
    assert view["status"] == "finished"
    assert options.items() <= view["options"].items()
    verdicts = {(): "Nobody wins.", (0,): "You win.", (1,): "Bot 1 wins."}
    verdict = verdicts.get(tuple(sorted(view["result"]["winners"])), "You and Bot 1 win.")
    expect(visitor.result.get_by_role("heading")).to_have_text(verdict)
    assert not re.search(r"undefined|null|NaN|\[object", visitor.page.inner_text("main"))


@pytest.mark.long
@pytest.mark.parametrize(
    ("game", "options"),
    [("nuts", {"goal": 2}), ("squirrels", {"shorter_fall": True}), ("truffles", {})],
)
def test_a_game_is_played_by_keyboard_alone_and_told_to_screen_readers(visitor, game, options):
    visitor.sit_down(game, options=options)
    visitor.page.evaluate(
        """() => {
            window.heard = [];
            const note = (changes) => changes.forEach(({ addedNodes }) =>
                addedNodes.forEach((line) => heard.push(line.textContent)));
            new MutationObserver(note).observe(announcer, { childList: true });
        }"""
    )
    keyboard = visitor.page.keyboard
    while visitor.await_turn():
        for _ in range(1 + visitor.chance.randrange(3)):
            keyboard.press("ArrowRight")
        assert visitor.page.locator(".target:focus").count() == 1
        keyboard.press("Enter")
    expect(visitor.result).to_be_focused()
    heard = " ".join(visitor.page.evaluate("heard"))
    assert "Your move." in heard
    assert visitor.result.get_by_role("heading").inner_text() in heard


def test_a_hint_marks_the_clicks_of_the_move_that_the_server_ranks_first(visitor):
    visitor.sit_down("squirrels")
    best = visitor.hinted_move()
    visitor.button("Hint").click()
    expect(visitor.prompt).to_contain_text(f"Start at {'ABCD'[best['column']]}{best['row'] + 1}")
    expect(visitor.page.get_by_label("Why")).to_have_text(
        visitor.api("/hints", {})["moves"][0]["reason"]
    )
    visitor.page.locator(".suggested").click()
    expect(visitor.log).to_contain_text("You start at")
    events = visitor.api("/events")["items"]
    assert next(e["data"]["move"] for e in events if e["type"] == "move_made") == best


def test_a_finished_game_is_checked_and_its_commands_run_as_pasted(visitor, tmp_path):
    visitor.visit("new/nuts")
    visitor.page.get_by_label("Nuts needed to win").fill("2")
    visitor.button("Play against bots").click()
    visitor.play_out()
    expect(visitor.verdict).to_contain_text(PROVED)
    visitor.check_screen(visitor.verdict, visitor.result)
    visitor.button("History").click()
    entry = visitor.api("/proof")["closed"]["index"]
    expect(visitor.page.get_by_text(f"entry {entry} of the public ledger")).to_be_visible()
    command = visitor.page.get_by_label("Check it").input_value()
    visitor.check_screen()
    assert re.fullmatch(r"\./drey verify \S+ --key \w+ --bots", command)
    assert node_verdict(visitor.save_evidence(tmp_path)).returncode == 0

    (tmp_path / "drey").write_text(f'#!/bin/sh\nexec {shlex.join(DREY)} "$@"')
    (tmp_path / "drey").chmod(0o755)
    audit = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert audit.returncode == 0, audit.stdout + audit.stderr
    assert "known key" not in audit.stdout
    assert "by the receipt of seat 0" in audit.stdout
    view = visitor.api("?text=true")
    assert view["text"]["names"][view["result"]["winners"][0]] in audit.stdout

    finished = visitor.table_id
    visitor.button("Close").click()
    visitor.button("Rematch").click()
    expect(visitor.page).not_to_have_url(re.compile(re.escape(finished)))
    visitor.await_turn()
    assert "cut_revealed" in [event["type"] for event in visitor.api("/events")["items"]]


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


@pytest.mark.parametrize(("resigns", "offered"), [(True, "medium"), (False, "easy")])
def test_after_a_game_the_level_that_suits_is_offered(visitor, resigns, offered):
    visitor.sit_down("truffles", bot_level="hard" if resigns else "easy", options={"clever": True})
    if resigns:
        visitor.ask_for("Resign")
    elif 0 in visitor.play_through_api(visitor.keen_move)["result"]["winners"]:
        offered = "medium"
    finished = visitor.table_id
    visitor.button(f"Play {offered}").click()
    expect(visitor.page).not_to_have_url(re.compile(re.escape(finished)))
    view = visitor.api()
    assert (view["seats"][1]["level"], view["options"]["clever"]) == (offered, True)
