"""Several people at one table, each in a browser context of their own."""

import re

import pytest
from playwright.sync_api import expect

from tests.server import Server
from tests.waiting import until
from tests.web.visitor import PROVED

MARKUP = '<img src=x onerror="alert(1)"><b>&amp;'


@pytest.mark.long
def test_two_people_play_one_table_to_its_end_and_meet_again_at_the_rematch(arrive):
    host, guest = arrive(), arrive()
    link = host.invite("nuts", goal=1)
    assert link == f"{host.url}/#/table/{host.api()['id']}"
    host.check_screen(host.button("Start the game"))
    guest.join(link)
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
    expect((guest, host)[winner].result).to_contain_text(re.compile(r"(Host|Guest) wins\."))
    for person in (host, guest):
        expect(person.verdict).to_contain_text(PROVED)

    guest.button("Rematch").click()
    expect(guest.page.get_by_text(re.compile("Held for .Host"))).to_be_visible()
    expect(host.page.get_by_text(re.compile("At the rematch so far: .Guest"))).to_be_visible()
    host.link("Drey").click()
    expect(host.page.get_by_text("offers a rematch")).to_be_visible()
    host.link("Answer").click()
    host.button("Sit here").click()
    for person in (host, guest):
        person.page.locator(".board .player").first.wait_for()
        person.overlook("status of 409")  # Both start it, and one is first.
    assert host.page.url == guest.page.url != link


def test_markup_in_a_name_and_in_chat_stays_text(arrive):
    host, guest = arrive(), arrive()
    host.invite("truffles", name=MARKUP, listed=True)
    guest.visit()
    row = guest.page.get_by_role("listitem").filter(has_text=MARKUP)
    row.get_by_role("link", name="Join").click()
    guest.button("Sit here").click()
    expect(guest.page.get_by_text("You are in.")).to_be_visible()
    host.start(MARKUP)
    host.await_turn()
    host.page.get_by_label("Message").fill(f"{MARKUP}<script>alert(2)</script> 🐿️")
    host.button("Send").click()

    expect(guest.page.get_by_role("log")).to_contain_text(f"{MARKUP}<script>alert(2)</script> 🐿️")
    expect(guest.prompt).to_contain_text(MARKUP)
    expect(guest.log).to_contain_text(MARKUP)
    expect(host.page.get_by_label("Message")).to_have_value("")
    for person in (host, guest):
        expect(person.page.locator("main img, main script")).to_have_count(0)


def test_a_guest_who_leaves_frees_the_seat_and_watches_the_game_without_a_hand(arrive):
    host, guest = arrive(), arrive()
    guest.join(host.invite("nuts", clock="1 day a turn"))
    guest.button("Leave").click()
    expect(guest.button("Sit here")).to_be_visible()
    expect(host.page.get_by_text("Free seat")).to_be_visible()
    host.page.get_by_label("Bot for seat 2").select_option("easy")
    host.start()

    expect(guest.page.get_by_text("You are watching")).to_be_visible()
    expect(guest.page.get_by_role("timer")).to_contain_text(re.compile("2[34] h"))
    expect(guest.page.locator(".board")).to_contain_text("easy bot")
    expect(guest.page.locator(".held, .target")).to_have_count(0)
    expect(host.page.locator(".held")).to_have_count(6)
    guest.overlook("status of 401")  # Leaving ends the token of any call that is still on its way.


def test_a_player_hands_the_seat_to_a_bot_takes_it_back_and_both_abandon(arrive):
    host, guest = arrive(), arrive()
    guest.join(host.invite("truffles"))
    host.button("Start the game").click()
    guest.button("Table…").click()
    guest.button("Let a bot play for me").click()
    guest.button("Take my seat back").click()
    expect(host.log).to_contain_text("is back.")
    host.ask_for("Abandon the game")
    expect(guest.page.get_by_text(re.compile("Host. would abandon the game"))).to_be_visible()
    host.button("Play on").click()
    expect(guest.page.get_by_text("would abandon")).to_have_count(0)
    host.ask_for("Abandon the game")
    guest.button("Abandon the game").click()
    guest.confirm("Abandon the game")
    expect(host.result).to_contain_text("The table is abandoned by agreement.")


def test_the_host_frees_a_seat_and_later_calls_the_clock_on_a_guest_who_resigns(arrive):
    host, guest = arrive(), arrive()
    link = host.invite("truffles")
    guest.join(link)
    host.button("Free the seat").click()
    host.confirm("Free the seat")
    guest.button("Sit here").click()
    expect(guest.prompt).to_contain_text("You are in.")
    host.start("Guest")

    host.button("Call the clock").click()
    host.confirm("Call the clock")
    expect(guest.page.get_by_role("timer")).to_contain_text(re.compile("[12]:"))
    guest.ask_for("Resign")
    expect(host.result).to_contain_text("You win by resignation.")
    guest.excuse("status of 401")


def test_two_tabs_agree_on_who_sits(arrive):
    host, guest = arrive(), arrive()
    link, other = host.invite("nuts"), guest.another_tab()
    other.page.goto(link)
    other.button("Sit here").wait_for()
    guest.join(link)
    expect(other.prompt).to_contain_text("You are in.")
    other.button("Leave").click()
    expect(guest.button("Sit here")).to_be_visible()
    guest.overlook("status of 401")


def test_a_link_that_opens_only_here_says_so_and_takes_an_address_that_works(visitor):
    visitor.invite("nuts")
    visitor.page.get_by_text("This link opens only on this computer").click()
    expect(visitor.page.get_by_text("--host 0.0.0.0")).to_be_visible()
    port, link = visitor.url.rsplit(":", 1)[1], visitor.page.get_by_label("Invitation link")
    for typed, start in [
        (" 192.168.1.20 ", f"http://192.168.1.20:{port}/"),
        ("HTTPS://Games.Example/drey/", "https://games.example/drey/"),
        ("no address", f"{visitor.url}/"),
    ]:
        visitor.page.get_by_label("Address for others").fill(typed)
        expect(link).to_have_value(f"{start}#/table/{visitor.table_id}")


@pytest.mark.slow
def test_a_long_talk_is_kept_whole_and_outlasts_the_game(visitor):
    visitor.sit_down("truffles")
    for line in range(201):
        visitor.api("/chat", {"text": f"line {line}."})
    visitor.page.get_by_label("Message").fill("half a thou")
    visitor.api("/resign", {})
    visitor.result.wait_for()
    expect(visitor.page.get_by_label("Message")).to_have_value("half a thou")
    expect(visitor.page.get_by_label("Message")).to_be_focused()
    visitor.button("Earlier lines").click()
    expect(visitor.chat.get_by_role("listitem")).to_have_count(201)


def test_a_turn_that_a_bot_finishes_is_not_called_the_players_move(arrive, tmp_path):
    with Server(tmp_path, bot_delay=60) as server:
        visitor = arrive(server.url)
        visitor.sit_down("truffles")
        visitor.api("/leave", {})
        expect(visitor.prompt.get_by_role("heading")).to_have_text("A bot moves for you")
        expect(visitor.page).not_to_have_title(re.compile("Your move"))
        visitor.page.close()
