"""The front page: what it remembers, and its lists of tables."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.web.visitor import HTTP

pytestmark = pytest.mark.xdist_group("web")


def test_one_click_starts_a_game_whose_turn_is_then_followed_from_the_front_page(visitor):
    visitor.visit()
    expect(visitor.page.get_by_role("heading", name="Lobby")).to_be_visible()
    visitor.check_screen(visitor.button("Play Hide Your Nuts"))
    visitor.button("Play Trüffeln Schnüffeln").click()
    expect(visitor.prompt).to_contain_text("Pick an orange leaf")

    home = visitor.another_tab()
    home.visit()
    own = home.page.get_by_role("region", name="Your tables")
    expect(own).to_contain_text(re.compile("Your move.*You and 2 easy bots"))
    expect(home.page).to_have_title("Your move · Drey")
    own.get_by_role("link", name="Continue").click()
    assert home.table_id == visitor.table_id
    home.link("Drey").click()
    visitor.api("/resign", {})
    expect(own).to_have_count(0)
    expect(home.page).to_have_title("Drey")


def test_what_is_remembered_is_shown_and_what_was_refused_is_not_remembered(visitor):
    visitor.visit("new/nuts")
    visitor.page.get_by_label("Nuts needed to win").fill("2")
    visitor.check_screen(visitor.button("Play against bots"))
    visitor.button("Play against bots").click()
    visitor.page.locator(".table").wait_for()

    def with_a_wrong_goal(route):
        route.continue_(post_data=route.request.post_data_json | {"options": {"goal": -1}})

    visitor.visit("new/nuts")
    visitor.page.route("**/v1/tables", with_a_wrong_goal, times=1)
    visitor.page.get_by_label("Nuts needed to win").fill("3")
    visitor.button("Play against bots").click()
    visitor.notice.wait_for()
    visitor.excuse("status of 400")
    visitor.visit()
    expect(visitor.page.locator(".terms").first).to_contain_text("Nuts needed to win: 2")


def test_what_the_released_page_kept_still_opens_even_a_name_that_was_refused(visitor):
    body = {"game": "squirrels", "seats": 2, "name": "Old"}
    made = HTTP.post(f"{visitor.url}/v1/tables", json=body).json()
    kept = {
        f"drey.table.{made['table']['id']}": {"token": made["token"], "at": 1, "over": False},
        "drey.preference.name": "Ann\tLee",
        "drey.preference.terms": {"truffles": {"seats": 2, "bot_level": "hard", "options": {}}},
    }
    visitor.visit("you")
    stored = {key: json.dumps(value) for key, value in kept.items()}
    visitor.page.evaluate("kept => Object.assign(localStorage, kept)", stored)
    visitor.visit()
    visitor.link("Continue").click()
    expect(visitor.button("Start the game")).to_be_visible()

    visitor.visit()
    visitor.button("Play Trüffeln Schnüffeln").click()
    visitor.page.locator(".table").wait_for()
    seats = visitor.api()["seats"]
    assert (seats[0]["name"], seats[1]["level"]) == ("Ann Lee", "hard")


def test_the_lobby_is_live_paged_and_filtered(visitor):
    def list_a_table(name, **terms):
        body = {"game": "squirrels", "seats": 3, "name": name, "listed": True} | terms
        HTTP.post(f"{visitor.url}/v1/tables", json=body).raise_for_status()

    for number in range(21):
        list_a_table(f"Host {number}.")
    list_a_table("Nutter", game="nuts")
    visitor.visit()
    lobby = visitor.page.get_by_role("region", name="Lobby")
    expect(lobby).to_contain_text("Nutter")
    lobby.get_by_label("Game").select_option(label="Sneaky Squirrels")
    expect(lobby).not_to_contain_text("Nutter")
    list_a_table("Latecomer", options={"shorter_fall": True}, turn_seconds=60)
    expect(lobby).to_contain_text(re.compile("Latecomer.*Shorter Fall · 1 minute a turn"))
    for oldest in (6, 0):
        lobby.get_by_role("button", name="Older").click()
        expect(lobby).to_contain_text(f"Host {oldest}.")
