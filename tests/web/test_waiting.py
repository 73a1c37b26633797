"""Before the start, everyone knows whom they wait for, and what is confirmed is what is done."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.visitor import HTTP

CHANGED = "The table changed while you were deciding, so nothing was done."


class Stranger:
    """Somebody who sits down through the API."""

    def __init__(self, visitor, name):
        self.path = f"{visitor.url}/v1/tables/{visitor.table_id}"
        token = HTTP.post(f"{self.path}/seats", json={"name": name}).json()["token"]
        self.headers = {"Authorization": f"Bearer {token}"}

    def post(self, route, **body):
        HTTP.post(f"{self.path}/{route}", json=body, headers=self.headers).raise_for_status()


@pytest.mark.long
def test_those_who_are_elsewhere_are_told_who_is_invited_sits_declines_or_is_freed(arrive):
    host, guest = arrive(), arrive()
    for person in (host, guest):
        person.allow_notifications()
    hazel, rowan = host.choose_handle(), guest.choose_handle("Rowan")
    sorrel = HTTP.post(f"{host.url}/v1/players", json={"handle": f"Sorrel{hazel}"}).json()
    host.visit("new/truffles")
    host.page.get_by_label("Invite by handle").fill(f"{rowan}, Sorrel{hazel}")
    host.page.get_by_text("Clock, lobby and hints").click()
    host.page.get_by_label("List in the lobby").check()
    host.button("Invite friends").click()
    host.button("Start the game").click()
    expect(host.page.get_by_role("dialog")).to_contain_text(re.compile(f"{rowan}.*have not come"))
    host.button("Not now").click()
    table = host.table_id
    host.link("Leaders").click()

    guest.link("Go").click()
    assert f"{hazel} invites you · Trüffeln Schnüffeln" in guest.told()
    guest.button("Sit here").click()
    expect(guest.prompt).to_contain_text(re.compile(f"Waiting for .Sorrel.*{hazel}. hosts"))
    expect(guest.page.get_by_role("listitem").filter(has_text=hazel).first).to_contain_text("host")
    expect(host.calls).to_contain_text(re.compile(f"{rowan}. has sat down"))
    guest.link("Leaders").click()

    onlooker = arrive()
    onlooker.visit()
    row = onlooker.page.get_by_role("listitem").filter(has_text=hazel)
    expect(row).to_contain_text(re.compile("No free seat.*hosted by"))
    row.get_by_role("link").click()
    onlooker.link("Sign in").click()
    onlooker.page.get_by_label("Link or token").fill(sorrel["token"])
    onlooker.button("Use it").click()
    onlooker.button(f"Play as Sorrel{hazel}").click()
    onlooker.button("Decline").click()
    onlooker.confirm("Decline")
    expect(host.calls).to_contain_text("is not coming")
    host.button("Hide this").click()
    expect(host.calls).to_contain_text("Ready for you to start")

    host.api("/unseat", {"seat": 1}, table=table)
    expect(guest.calls).to_contain_text("You no longer have a seat")
    assert "You no longer have a seat · Trüffeln Schnüffeln" in guest.told()


def test_a_question_that_stays_open_strikes_nobody_else_and_a_bot_starts_as_shown(visitor):
    visitor.invite("truffles")
    level = visitor.page.get_by_label("Bot for seat 2")
    level.select_option("hard")
    first = Stranger(visitor, "Twin")
    first.post("chat", text="I was first")
    visitor.button("Free the seat").click()
    first.post("leave")
    Stranger(visitor, "Twin").post("chat", text="I came later")
    expect(visitor.chat.get_by_role("listitem")).to_have_text(
        [re.compile(r"Twin. \(left\) I was first"), re.compile("Twin. I came later")]
    )
    visitor.confirm("Free the seat")
    expect(visitor.notice).to_have_text(CHANGED)
    assert visitor.api()["seats"][1]["name"] == "Twin"

    visitor.button("Free the seat").click()
    visitor.confirm("Free the seat")
    expect(level).to_have_value("hard")
    visitor.start()
    visitor.await_turn()
    assert visitor.api()["seats"][1]["level"] == "hard"

    visitor.invite("truffles")
    other = Stranger(visitor, "Slow")
    visitor.start("Slow")
    visitor.button("Call the clock").click()
    view = HTTP.get(other.path, headers=other.headers).json()
    other.post("moves", ply=0, move=view["legal_moves"][0])
    visitor.api("/moves", {"ply": 1, "move": visitor.api()["legal_moves"][0]})
    visitor.confirm("Call the clock")
    expect(visitor.notice).to_have_text(CHANGED)
    assert visitor.api()["deadline"] is None
    visitor.excuse("status of 409")
