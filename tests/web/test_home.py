"""The front page: what it remembers, and its lists of tables."""

import json
import re

from playwright.sync_api import expect

from tests.web.visitor import HTTP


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
    body = {"game": "truffles", "seats": 2, "name": "Old"}
    made = HTTP.post(f"{visitor.url}/v1/tables", json=body).json()
    token, start = made["token"], f"{visitor.url}/v1/tables/{made['table']['id']}/start"
    headers = {"Authorization": f"Bearer {token}"}
    view = HTTP.post(start, json={"first_seat": 0, "entropy": "old"}, headers=headers).json()
    player = HTTP.post(f"{visitor.url}/v1/players", json={"handle": "Released"}).json()
    receipt = f"{view['version']}:{view['head']}"
    path = f"v1/tables/{view['id']}/moves?text=true"
    move = {"ply": 0, "move": view["legal_moves"][0]}
    letter = {"label": "Start", "path": path, "body": move, "token": token, "key": "ab" * 32}

    def reopen_with(kept):
        stored = {f"drey.{key}": json.dumps(value) for key, value in kept.items()}
        visitor.page.evaluate("kept => Object.assign(localStorage, kept)", stored)
        visitor.page.reload()

    visitor.visit()
    reopen_with(
        {
            f"table.{view['id']}": {"token": token, "at": 1, "receipt": receipt, "over": False},
            f"unsent.{letter['key']}": letter | {"at": view["updated_at"]},
            "preference.name": "Ann\tLee",
            "preference.memoryAid": False,
            "preference.terms": {"nuts": {"seats": 2, "bot_level": "hard", "options": {}}},
        }
    )
    visitor.link("Continue").click()
    expect(visitor.prompt).to_contain_text("Lift a leaf pile")
    expect(visitor.page.get_by_label("Memory aid")).not_to_be_checked()
    visitor.resign()
    expect(visitor.verdict).to_contain_text("Nobody cut")

    visitor.play("Hide Your Nuts")
    seats = visitor.api()["seats"]
    assert (seats[0]["name"], seats[1]["level"]) == ("Ann Lee", "hard")
    visitor.visit()
    reopen_with({"account": {"handle": "Released", "token": player["token"]}})
    expect(visitor.page.get_by_role("heading", name="Welcome back, Released")).to_be_visible()
    expect(visitor.link("Replay")).to_have_attribute("href", f"#/replay/{view['id']}")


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
