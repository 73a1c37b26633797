"""The clock on show is the true one, and the page uses none of it."""

import os
import signal
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.waiting import until

WRONG_WATCH = "{ const now = Date.now; Date.now = () => now() - 90_000; }"


@contextmanager
def paused(server):
    processes = [server.process.pid, *server.children()]
    for process in processes:
        os.kill(process, signal.SIGSTOP)
    try:
        yield
    finally:
        for process in processes:
            os.kill(process, signal.SIGCONT)


@pytest.mark.parametrize("seconds", [6, pytest.param(40, marks=pytest.mark.slow)])
def test_after_the_server_stood_still_the_clock_shows_the_true_deadline(visitor, site, seconds):
    def is_true():
        before = time.time()
        minutes, _, rest = timer.inner_text().split()[-1].partition(":")
        after = time.time()
        deadline = visitor.api()["deadline"] / 1000
        return rest and deadline - after - 1 < 60 * int(minutes) + int(rest) < deadline - before + 2

    timer = visitor.page.get_by_role("timer")
    visitor.context.add_init_script(WRONG_WATCH)
    visitor.sit_down("truffles", turn_seconds=30)
    until(is_true, "the true time")
    first = visitor.api()["deadline"]
    with paused(site):
        time.sleep(seconds)
        expect(timer).to_have_text("no contact")
    until(lambda: visitor.api()["deadline"] > first + 3000, "the time to be given back")
    until(is_true, "the true time")
    assert visitor.api()["ply"] == 0


def test_the_bots_moves_take_none_of_a_players_time(arrive):
    visitor = arrive(pace="slow", reduced_motion="no-preference")
    visitor.sit_down("truffles", seats=4, turn_seconds=600)
    # A page that showed the moves one by one would now wait for ever between two of them.
    visitor.page.evaluate("() => { window.setTimeout = () => 0; }")
    visitor.click_any_target()
    visitor.page.locator('.table[data-ply="4"] .target').first.wait_for()


def test_a_rated_game_shows_its_clock_and_says_who_lost_on_time(visitor):
    def shorten(route):
        route.continue_(post_data=route.request.post_data_json | {"turn_seconds": 1})

    visitor.choose_handle()
    visitor.visit("new/truffles")
    visitor.page.get_by_role("checkbox", name="Rated").check()
    visitor.button("Play against bots").click()
    expect(visitor.page.locator(".goal")).to_contain_text("Rated · 1 hour a turn")
    visitor.page.route("**/v1/tables", shorten)
    visitor.play()
    expect(visitor.result).to_contain_text("lost on time")
    expect(visitor.result).not_to_contain_text("resign")
