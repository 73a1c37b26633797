"""What the browser may forget, what survives a reload, and what waits on every screen."""

import re
import subprocess

from playwright.sync_api import expect

from tests.server import DREY, Server
from tests.waiting import until
from tests.web.visitor import HTTP, TOUCH


def reload_unanswered(visitor, route, button):
    """The server carries the command out, and the page is reloaded before it hears so."""

    def swallow(call):
        call.fetch()
        visitor.page.evaluate("window.isSwallowed = true")

    visitor.page.route(route, swallow, times=1)
    visitor.button(button).click()
    visitor.page.wait_for_function("() => window.isSwallowed")
    visitor.page.reload()


def test_a_token_that_is_refused_and_not_revoked_is_kept(arrive, tmp_path):
    with Server(tmp_path / "real", workers=0) as server:
        visitor = arrive(server.url)
        handle = visitor.choose_handle()
        visitor.button("I have kept it").click()
        visitor.visit()
    with Server(tmp_path / "empty", workers=0, port=server.settings["port"]):
        visitor.page.reload()
        expect(visitor.calls).to_contain_text(f"does not know {handle}")
        visitor.button("Play Hide Your Nuts").wait_for()
    with server:
        expect(visitor.page.get_by_role("heading", name=f"Welcome back, {handle}")).to_be_visible()

        bar = [*DREY, "players", "bar", handle, "--redis-url", server.redis_url]
        subprocess.run(bar, check=True, capture_output=True)
        visitor.page.reload()
        expect(visitor.calls).to_contain_text(f"has barred {handle}")
        expect(visitor.button("Play Hide Your Nuts")).to_be_visible()
        assert handle in visitor.page.evaluate("localStorage['drey.account']")
        visitor.page.close()
    visitor.overlook("net::ERR_")
    for error in ("status of 401", "status of 403"):
        visitor.excuse(error)


def test_a_handle_outlasts_a_reload_and_another_handle_and_is_not_given_up_unwarned(arrive):
    visitor, other = arrive(), arrive()
    visitor.visit("you")
    visitor.page.get_by_label("Handle", exact=True).fill("Reloaded")
    reload_unanswered(visitor, "**/v1/players", "Take this handle")
    visitor.button("Add a device").click()
    link = visitor.page.get_by_label("Link for your other device").input_value()
    visitor.button("Close").click()
    own = visitor.page.get_by_role("listitem").filter(has_text="This browser")
    own.get_by_role("button", name="Sign out").click()
    expect(visitor.page.get_by_role("dialog")).to_contain_text("No other device has Reloaded")

    earlier = other.choose_handle()
    other.page.goto(link)
    other.button("Play as Reloaded").wait_for()
    other.page.reload()
    other.button("Play as Reloaded").click()
    other.page.get_by_role("heading", name="Welcome back, Reloaded").wait_for()
    other.visit("you")
    other.button(f"Switch to {earlier}").click()
    expect(other.page.get_by_role("heading", name=f"You are {earlier}")).to_be_visible()


def test_a_seat_outlasts_a_reload_and_is_listed_again_after_being_freed(arrive):
    host, guest = arrive(), arrive()
    link = host.invite("truffles")
    guest.page.goto(link)
    reload_unanswered(guest, "**/seats", "Sit here")
    expect(guest.prompt).to_contain_text("You are in.")
    guest.visit()
    own = guest.page.get_by_role("region", name="Your tables")
    own.wait_for()
    host.button("Free the seat").click()
    host.confirm("Free the seat")
    expect(own).to_have_count(0)
    guest.join(link)
    guest.visit()
    expect(own).to_contain_text("to start")
    guest.excuse("status of 401")


def test_a_turn_elsewhere_shows_over_a_result_on_a_phone(arrive):
    visitor = arrive(**TOUCH)
    waiting = visitor.play("Sneaky Squirrels")
    visitor.play()
    visitor.resign()
    expect(visitor.calls).to_contain_text("Your move · Sneaky Squirrels")
    visitor.check_screen(visitor.calls, visitor.result)
    visitor.link("Go").tap()
    expect(visitor.page).to_have_url(re.compile(re.escape(waiting)))
    expect(visitor.calls).to_be_empty()


def test_a_seek_outlasts_a_reload_and_ends_when_its_page_goes_back_or_closes(visitor):
    def seek(tab):
        tab.visit()
        tab.button("Quick pairing").first.click()
        tab.button("Find players").click()
        tab.page.get_by_text("You are in.").wait_for()
        return tab.table_id

    def is_seated(table):
        seats = HTTP.get(f"{visitor.url}/v1/tables/{table}").json()["seats"]
        return handle in [seat["name"] for seat in seats]

    handle = visitor.choose_handle()
    seek(visitor)
    visitor.page.reload()
    visitor.page.get_by_text("You are in.").wait_for()
    assert is_seated(table := visitor.table_id)
    visitor.page.go_back()
    expect(visitor.notice).to_have_text("You are no longer looking for players.")
    assert not is_seated(table)

    tab = visitor.another_tab()
    table = seek(tab)
    tab.page.close(run_before_unload=True)
    until(lambda: not is_seated(table), "the seek to end")
