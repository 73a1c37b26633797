"""A handle: on two devices, in company, and with a record."""

import io
import re
from itertools import pairwise

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.waiting import until
from tests.web.visitor import HTTP


def scanned(picture):
    (code,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(picture.screenshot())))
    return code.text


def test_a_code_brings_the_handle_to_another_device_once_and_is_in_no_url(arrive, site):
    laptop, phone = arrive(), arrive()
    urls = []
    phone.page.on("request", lambda call: urls.append(call.url))
    laptop.visit("you")
    laptop.button("Take this handle").wait_for()
    laptop.check_screen()
    handle = laptop.choose_handle()
    laptop.check_screen()
    laptop.button("Add a device").click()
    link = scanned(laptop.page.get_by_role("img", name="QR code"))
    assert link == laptop.page.get_by_label("Link for your other device").input_value()

    phone.page.goto(link)
    phone.button(f"Play as {handle}").click()
    expect(phone.page.get_by_role("heading", name=f"Welcome back, {handle}")).to_be_visible()
    token = link.rsplit("/", 1)[1]
    assert not any(token in text for text in (*urls, phone.page.url, site.output))
    phone.page.goto(link)
    expect(phone.page.get_by_text("This link has been used already")).to_be_visible()

    laptop.button("Close").click()
    other = laptop.page.get_by_role("listitem").filter(has_text="A browser on")
    other.get_by_role("button", name="Sign out").click()
    laptop.confirm("Sign out")
    expect(phone.notice).to_have_text("This browser has been signed out.")
    phone.excuse("status of 401")


def test_a_code_of_every_size_can_be_read(visitor):
    draw = """async (text) => {
        const [{ qrCode }, { render }] = await Promise.all(
            ["qr", "dom"].map((name) => import(`/web/ui/${name}.js`)));
        render(document.querySelector("main"), qrCode(text, "code"));
    }"""
    visitor.visit("nowhere")
    for length in (17, 32, 53, 78, 106, 134, 154, 192, 230):
        text = ("http://drey.test/#/link/Zz9_-" * 8)[:length]
        visitor.page.evaluate(draw, text)
        assert scanned(visitor.page.get_by_role("img", name="code")) == text


def test_a_handle_that_is_taken_or_ill_formed_is_refused_with_the_reason(arrive):
    first, second = arrive(), arrive()
    taken = first.choose_handle()
    second.visit("you")
    for typed, reason in [(f" {taken.upper()} ", "taken"), ("no spaces", "_")]:
        second.page.get_by_label("Handle", exact=True).fill(typed)
        second.page.keyboard.press("Enter")
        expect(second.notice).to_contain_text(reason)
    second.excuse("status of 40")


@pytest.mark.long
def test_a_rated_game_by_invitation_ends_in_a_rating_a_plot_and_a_leaderboard(arrive):
    host, guest = arrive(), arrive()
    hazel, rowan = host.choose_handle(), guest.choose_handle("Rowan")
    guest.visit()
    host.visit(f"player/{rowan}")
    host.page.get_by_role("region", name="Sneaky Squirrels").get_by_text("Invite").click()
    host.page.get_by_role("checkbox", name="Rated").check()
    host.button("Invite friends").click()
    expect(host.page.get_by_text(re.compile(f"Held for .{rowan}"))).to_be_visible()

    expect(guest.page.get_by_text(re.compile(f"{hazel}. invites you"))).to_be_visible()
    guest.link("Answer").click()
    guest.button("Sit here").click()
    expect(host.page.get_by_role("link", name=rowan)).to_be_visible()
    host.button("Start the game").click()
    guest.page.get_by_role("timer").wait_for()
    guest.ask_for("Resign")
    rating = host.page.get_by_text("Your rating is")
    rating.wait_for()
    profile = HTTP.get(f"{host.url}/v1/players/{hazel}").json()
    figure = str(round(profile["ratings"]["squirrels"]["rating"]))
    expect(rating).to_contain_text(figure)

    guest.visit()
    host.button("Rematch").click()
    expect(guest.page.get_by_text(re.compile(f"{hazel}. offers a rematch"))).to_be_visible()
    guest.link("Answer").click()
    guest.button("Decline").click()
    guest.confirm("Decline")
    expect(host.page.get_by_text("Free seat")).to_be_visible()

    host.visit("new/squirrels")
    host.page.get_by_role("checkbox", name="Rated").check()
    host.button("Play against bots").click()
    host.ask_for("Resign")
    expect(rating).to_contain_text(re.compile(r"\(-\d+\)"))
    host.link(hazel).click()
    card = host.page.get_by_role("region", name="Sneaky Squirrels")
    expect(card.get_by_role("img", name="The rating goes from 1500")).to_contain_text("now 1")
    labels = [label.bounding_box() for label in card.locator(".chart text").all()]
    heights = sorted((box["y"], box["y"] + box["height"]) for box in labels)
    assert all(upper[1] <= lower[0] + 1 for upper, lower in pairwise(heights))
    expect(card.get_by_role("row").last.get_by_role("cell")).to_have_text(["Easy", "0", "0", "1"])
    expect(host.link("Replay")).to_have_count(2)
    host.check_screen()
    card.get_by_text("Leaders").click()
    expect(host.page.locator("tr.own")).to_contain_text(re.compile(f"^–{hazel}.*provisional"))
    host.check_screen()
    host.page.go_back()
    host.link("Replay").first.click()
    expect(host.page.locator(".replay").get_by_role("button", name="History")).to_be_visible()
    host.visit("player/")
    expect(host.page.get_by_role("heading", level=1)).to_have_text(hazel)


def test_quick_pairing_seats_two_strangers_and_whoever_is_away_is_told_of_their_turn(arrive):
    people = arrive(), arrive()
    for person in people:
        person.allow_notifications()
        person.choose_handle()
        person.visit()
        person.button("Quick pairing").last.click()
        person.button("Find players").click()
        person.page.locator(".table").wait_for()
    assert people[0].table_id == people[1].table_id

    mover = until(lambda: next((person for person in people if person.targets.count()), None))
    (other,) = (person for person in people if person is not mover)
    other.link("Drey").click()
    expect(other.page.get_by_role("region", name="Your tables")).to_contain_text("’s move")
    mover.click_any_target()
    expect(other.page).to_have_title("Your move · Drey")
    assert mover.told() == other.told() == ["Your move · Trüffeln Schnüffeln"]


@pytest.mark.long
def test_a_tournament_is_made_entered_watched_and_followed_to_its_standings(arrive):
    host, guest = arrive(), arrive()
    hazel, rowan = host.choose_handle(), guest.choose_handle("Rowan")
    host.link("Tournaments").click()
    host.page.get_by_label("Name").fill("   ")
    expect(host.page.locator("input:invalid")).to_have_attribute("title", re.compile("spaces"))
    host.page.get_by_label("Name").fill("<b>Autumn</b> cup")
    host.page.get_by_label("Game").select_option(label="Trüffeln Schnüffeln")
    host.page.get_by_role("checkbox", name="I play too").uncheck()
    host.page.get_by_role("checkbox", name="Easy").check()
    host.check_screen()
    host.button("Make the tournament").click()

    guest.link("Tournaments").click()
    guest.page.get_by_role("listitem").filter(has_text=hazel).get_by_text(
        "Open", exact=True
    ).click()
    expect(guest.page.get_by_role("heading", level=1)).to_have_text("<b>Autumn</b> cup")
    guest.button("Enter").click()
    guest.page.go_back()
    row = guest.page.get_by_role("listitem").filter(has_text=hazel)
    expect(row).to_contain_text("you are in")
    guest.page.go_forward()
    standings = host.page.get_by_role("region", name="Standings")
    expect(standings).to_contain_text(rowan)
    host.button("Start").click()
    host.confirm("Start")
    host.link("Watch").click()
    expect(host.page.get_by_text("You are watching")).to_be_visible()

    expect(guest.page.get_by_text("waiting for you")).to_be_attached()
    guest.check_screen(guest.button("Dark theme"))
    guest.link("Continue").click()
    guest.ask_for("Resign")
    guest.link("Standings").click()
    expect(guest.page.get_by_role("status")).to_have_text("Finished")
    expect(guest.page.get_by_role("row").nth(1)).to_contain_text("1easy bot11")
    guest.check_screen()
