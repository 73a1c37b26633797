"""A group stays together from one game to the next, and can talk in between."""

import random
import re
from contextlib import suppress

import pytest
from playwright.sync_api import TimeoutError as NotThere
from playwright.sync_api import expect

from tests.waiting import until
from tests.web.visitor import HTTP, TOUCH

NAMES = ("Ivy", "Rowan", "Sorrel")
DEEDS = ("Rematch", "Sit here", "Decline", "Leave", "Start the game", "Call it off")
STEPS = 12


def finished_game(people):
    """Its id, with each of them at its result."""
    tables = f"{people[0].url}/v1/tables"
    body = {"game": "truffles", "seats": len(people), "name": NAMES[0]}
    made = HTTP.post(tables, json=body).json()
    table, tokens = made["table"]["id"], [made["token"]]
    for name in NAMES[1 : len(people)]:
        tokens.append(HTTP.post(f"{tables}/{table}/seats", json={"name": name}).json()["token"])
    for route, token in [("start", tokens[0]), *(("resign", token) for token in tokens[1:])]:
        headers = {"Authorization": f"Bearer {token}"}
        HTTP.post(f"{tables}/{table}/{route}", json={}, headers=headers).raise_for_status()
    for person, token in zip(people, tokens, strict=True):
        person.hold(table, token)
        person.visit(f"table/{table}")
    for person in people:
        person.result.wait_for()
    return table


def test_a_guest_who_has_just_taken_a_handle_sits_at_the_rematch_under_it(arrive):
    ivy, rowan = people = arrive(), arrive()
    old = finished_game(people)
    ivy.page.route("**/claim", lambda claim: None)
    handle = ivy.choose_handle()
    ivy.visit(f"table/{old}")
    ivy.button("Rematch").click()
    ivy.page.unroute("**/claim")  # Only now does the seat become the handle's.
    expect(ivy.prompt).to_contain_text(re.compile("Waiting for .Rowan"))
    assert rowan.api("/rematch")["table"]["seats"][0]["player"]["handle"] == handle


@pytest.mark.long
def test_friends_talk_after_the_end_and_the_rematch_waits_for_each_in_their_own_seat(arrive):
    ivy, rowan, sorrel = people = arrive(), arrive(**TOUCH), arrive()
    old = finished_game(people)
    ivy.say("good game")
    expect(rowan.page.locator(".teaser")).to_contain_text(re.compile("Ivy. good game"))
    rowan.link("Review").tap()

    ivy.button("Rematch").click()
    expect(ivy.prompt).to_contain_text(re.compile("Waiting for .Rowan. and .Sorrel"))
    expect(rowan.calls).to_contain_text(re.compile("Ivy. offers a rematch"))
    rowan.link("Go").tap()
    expect(rowan.button("Sit here")).to_have_count(1)
    rowan.check_screen(rowan.prompt)
    rowan.button("Sit here").tap()

    rowan.button("Start the game").tap()
    expect(rowan.page.get_by_role("dialog")).to_contain_text(re.compile("Sorrel. has not come"))
    rowan.button("Not now").tap()
    sorrel.button("Decline").click()
    expect(ivy.page.get_by_text("Free seat")).to_be_visible()
    ivy.button("Call it off").click()
    ivy.confirm("Call it off")
    rowan.button("Rematch").tap()
    expect(rowan.prompt).to_contain_text(re.compile(r"Waiting for .Ivy.\."))
    assert sorrel.api("/rematch")["standing"] == "none"
    expect(sorrel.button("Decline")).to_have_count(0)

    sorrel.button("Rematch").click()
    expect(sorrel.prompt).to_contain_text("You are in.")
    ivy.button("Rematch").click()
    for seat, person in enumerate(people):
        person.page.locator(".board .player").first.wait_for()
        assert (person.table_id, person.api()["you"]) == (ivy.table_id, seat)
        person.overlook("status of 409")  # Each of them starts it, and one is first.
    assert ivy.table_id != old


def act(person, name, chance):
    """One of the things that the screen offers just now, or Back, or a reload."""
    page = person.page
    page.locator(".table, .game-cards").first.wait_for()
    offered = [deed for deed in DEEDS if person.button(deed).count()]
    deed = chance.choice([*offered, *offered, "Back", "reload"])
    if deed == "reload":
        page.reload()
    elif deed == "Back":
        page.go_back() if "table" in page.url else page.go_forward()
    else:
        # What another browser has done may take the button away meanwhile.
        with suppress(NotThere):
            if deed == "Sit here":
                page.get_by_label("Your name").fill(name, timeout=2000)
            person.button(deed).click(timeout=2000)
            if page.get_by_role("dialog").count():
                page.get_by_role("dialog").get_by_role("button", name=deed).click(timeout=2000)
    return deed


def is_in_play(view):
    return view is not None and view["status"] == "playing"


@pytest.mark.long
@pytest.mark.parametrize(
    "seeds", [range(1), pytest.param(range(1, 8), marks=pytest.mark.slow)], ids=["few", "many"]
)
def test_in_whatever_order_three_browsers_act_they_end_at_one_table_once_each(arrive, seeds):
    people = arrive(), arrive(), arrive()
    for seed in seeds:
        for person in people:
            person.visit()
        old, chance, story = finished_game(people), random.Random(seed), [seed]

        def rematch(old=old, story=story):
            view = people[0].api("/rematch", table=old)["table"]
            names = [seat["name"] for seat in view["seats"] if seat["name"]] if view else []
            assert len(names) == len({*names}), story
            return view

        for _ in range(STEPS):
            seat = chance.randrange(len(people))
            story.append((NAMES[seat], act(people[seat], NAMES[seat], chance)))
            rematch()
        for person in people:
            until(lambda person=person: not person.has_unsent(), "the commands to be answered")

        has_begun = is_in_play(rematch())
        for person in people:
            person.visit()
            person.visit(f"table/{old}")
            # It begins as the last one sits down, who may come before others in this order.
            (person.link("Go there") if is_in_play(rematch()) else person.button("Rematch")).click()
            person.page.wait_for_url(lambda url, old=old: old not in url)
        for name, person in zip(NAMES, people, strict=True):
            person.page.locator(".board .player").first.wait_for()
            view = rematch()
            assert person.table_id == view["id"], story
            is_seated = name in [seat["name"] for seat in view["seats"]]  # Perhaps in another seat.
            assert is_seated or has_begun, story
            expect(person.page.get_by_text("You are watching")).to_have_count(0 if is_seated else 1)
            person.overlook("status of 40")
