"""Several people at one table, each in a browser context of their own."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.waiting import until

pytestmark = pytest.mark.xdist_group("web")

MARKUP = '<img src=x onerror="alert(1)"><b>&amp;'


def invite(host, game, *, name="Host", listed=False, clock=None, goal=None):
    host.visit(f"new/{game}")
    host.page.get_by_label("Your name").fill(name)
    host.page.get_by_role("radio", name="2", exact=True).check()
    host.page.get_by_text("Clock, lobby and hints").click()
    host.page.get_by_label("List in the lobby").set_checked(listed)
    if clock:
        host.page.get_by_role("combobox", name="Clock").select_option(label=clock)
    if goal:
        host.page.get_by_label("Nuts needed to win").fill(str(goal))
    host.button("Invite friends").click()
    return host.page.get_by_label("Invitation link").input_value()


def join(guest, link, name="Guest"):
    guest.page.goto(link)
    guest.page.get_by_label("Your name").fill(name)
    guest.button("Sit here").click()
    expect(guest.page.get_by_text("You are in.")).to_be_visible()


def test_two_people_play_one_table_to_its_end_and_meet_again_at_the_rematch(arrive):
    host, guest = arrive(), arrive()
    link = invite(host, "nuts", goal=1)
    assert link == f"{host.url}/#/table/{host.api()['id']}"
    host.check_screen()
    join(guest, link)
    host.button("Start the game").click()

    def is_asked_or_over(person):
        return person.targets.or_(person.result).count() > 0

    while (
        mover := until(lambda: next(filter(is_asked_or_over, (host, guest)), None))
    ).await_turn():
        mover.click_any_target()
    host.result.wait_for()

    (winner,) = host.api()["result"]["winners"]
    expect((host, guest)[winner].result).to_contain_text("You win.")
    expect((guest, host)[winner].result).to_contain_text(re.compile(r"(Host|Guest). wins\."))
    given = [e["data"].get("entropy") for e in host.api("/events")["items"]]
    assert len({entropy for entropy in given if entropy}) == 2

    guest.button("Rematch").click()
    expect(guest.button("Start the game")).to_be_visible()
    host.button("Rematch").click()
    expect(host.page.get_by_text("You are in.")).to_be_visible()
    assert host.page.url == guest.page.url != link


def test_markup_in_a_name_and_in_chat_stays_text(arrive):
    host, guest = arrive(), arrive()
    invite(host, "truffles", name=MARKUP, listed=True)
    guest.visit()
    row = guest.page.get_by_role("listitem").filter(has_text=MARKUP)
    row.get_by_role("link", name="Join").click()
    guest.button("Sit here").click()
    expect(guest.page.get_by_text("You are in.")).to_be_visible()
    host.page.get_by_label("Who goes first").select_option(label=MARKUP)
    host.button("Start the game").click()
    host.await_turn()
    host.page.get_by_label("Message").fill(f"{MARKUP}<script>alert(2)</script> 🐿️")
    host.button("Send").click()

    expect(guest.page.get_by_role("log")).to_contain_text(f"{MARKUP}<script>alert(2)</script> 🐿️")
    expect(guest.prompt).to_contain_text(MARKUP)
    expect(guest.log).to_contain_text(MARKUP)
    expect(host.page.get_by_label("Message")).to_have_value("")
    for person in (host, guest):
        expect(person.page.locator("main img, main script")).to_have_count(0)
    guest.check_screen()


def test_a_guest_who_leaves_frees_the_seat_and_watches_the_game_without_a_hand(arrive):
    host, guest = arrive(), arrive()
    join(guest, invite(host, "nuts", clock="1 day a turn"))
    guest.button("Leave").click()
    expect(guest.button("Sit here")).to_be_visible()
    expect(host.page.get_by_text("Free seat")).to_be_visible()
    host.page.get_by_label("Bot for seat 2").select_option("easy")
    host.page.get_by_label("Who goes first").select_option(label="Host")
    host.button("Start the game").click()

    expect(guest.page.get_by_role("timer")).to_contain_text(re.compile("2[34] h"))
    expect(guest.page.locator(".board")).to_contain_text("easy bot")
    expect(guest.page.locator(".held, .target")).to_have_count(0)
    expect(host.page.locator(".held")).to_have_count(6)


def test_a_player_hands_the_seat_to_a_bot_takes_it_back_and_both_abandon(arrive):
    host, guest = arrive(), arrive()
    join(guest, invite(host, "truffles"))
    host.button("Start the game").click()
    guest.button("Table…").click()
    guest.button("Let a bot play for me").click()
    guest.button("Take my seat back").click()
    expect(host.log).to_contain_text("is back.")
    for person in (host, guest):
        person.button("Table…").click()
        person.button("Abandon the game").click()
        expect(person.log).to_contain_text("You ask to abandon the game.")
    expect(host.result).to_contain_text("The table was abandoned.")


def test_entropy_is_sent_only_after_the_commitment_has_been_seen(visitor):
    posts = []
    visitor.page.on("request", lambda call: call.method == "POST" and posts.append(call))
    visitor.visit()
    visitor.button("Play Sneaky Squirrels").click()
    visitor.await_turn()
    create, start = posts
    assert "entropy" not in create.post_data
    assert len(json.loads(start.post_data)["entropy"]) == 64
    assert all(len(call.headers["idempotency-key"]) == 64 for call in posts)
