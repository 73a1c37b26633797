"""A handle can be got back, brings a guest's games along, and says who may act as it."""

import re

import pytest
from playwright.sync_api import expect

from tests.waiting import until
from tests.web.visitor import HTTP, TOUCH

DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"


def enter(visitor, label, text):
    visitor.page.get_by_label(label).fill(text)
    visitor.page.keyboard.press("Enter")


def sign_out_warning(visitor):
    own = visitor.page.get_by_role("listitem").filter(has_text="This browser")
    own.get_by_role("button", name="Sign out").click()
    return visitor.page.get_by_role("dialog")


@pytest.mark.long
def test_a_recovery_code_brings_the_handle_and_the_guests_games_to_a_phone(arrive):
    laptop, phone = arrive(), arrive(**TOUCH)
    finished = laptop.play()
    laptop.resign()
    playing = laptop.play("Sneaky Squirrels")
    handle = laptop.choose_handle()
    with laptop.page.expect_download() as saving:
        laptop.button("Save as a file").click()
    note = saving.value.path().read_text()
    laptop.check_screen()
    expect(sign_out_warning(laptop)).to_contain_text("you have not kept your recovery code")
    laptop.button("Not now").click()
    laptop.button("I have kept it").click()
    assert note.split()[-1] not in laptop.page.evaluate("JSON.stringify(localStorage)")
    expect(sign_out_warning(laptop)).to_contain_text("you need the recovery code made")
    until(lambda: laptop.api(table=playing)["seats"][0]["claimed"], "the claim")
    laptop.confirm("Sign out")
    laptop.button("Take this handle").wait_for()

    phone.visit("you")
    enter(phone, "Recovery code", f"{handle}.wrong")
    expect(phone.page.get_by_text("That is not a recovery code")).to_be_visible()
    enter(phone, "Recovery code", note.upper())
    phone.page.get_by_role("heading", name=f"You are {handle}").wait_for()
    phone.link("Go").tap()
    phone.await_turn()
    phone.click_any_target()
    until(lambda: phone.api(table=playing)["ply"], "the phone's move")
    phone.visit()
    expect(phone.link("Replay")).to_have_attribute("href", re.compile(finished))
    phone.visit(f"table/{finished}")
    phone.button("Rematch").tap()
    phone.page.wait_for_url(lambda url: finished not in url)
    assert phone.api()["seats"][0]["player"]["handle"] == handle
    phone.excuse("status of 403")
    laptop.overlook("status of 401")


@pytest.mark.long
def test_a_program_is_approved_by_its_code_seen_with_its_scopes_and_revoked(visitor):
    def ask(client):
        form = {"client_id": client, "scope": "read chat"}
        return HTTP.post(f"{visitor.url}/v1/oauth/device", data=form).json() | form

    def fetch_token(asked):
        form = {name: asked[name] for name in ("device_code", "client_id")}
        url = f"{visitor.url}/v1/oauth/token"
        return HTTP.post(url, data=form | {"grant_type": DEVICE_GRANT}).json()

    bridge, other = ask("<b>bridge</b>"), ask("other")
    visitor.page.goto(bridge["verification_uri_complete"])
    visitor.link("Choose one, or sign in").click()
    visitor.page.get_by_label("Handle", exact=True).fill("Approver")
    visitor.button("Take this handle").click()
    visitor.button("I have kept it").click()
    expect(visitor.page.locator("main")).to_contain_text(
        re.compile("calls itself <b>bridge</b> asks to act as Approver.*See your.*Talk in")
    )
    expect(visitor.page.get_by_role("listitem")).to_have_count(2)
    visitor.check_screen()
    visitor.button("Approve").click()
    visitor.link("See what has access").click()
    headers = {"Authorization": f"Bearer {fetch_token(bridge)['access_token']}"}
    row = visitor.page.get_by_role("listitem").filter(has_text="<b>bridge</b>")
    expect(row).to_contain_text(re.compile("may see your .* and talk in your name.*until"))
    row.get_by_role("button", name="Revoke").click()
    visitor.confirm("Revoke")
    expect(row).to_have_count(0)
    assert HTTP.get(f"{visitor.url}/v1/me", headers=headers).status_code == 401

    visitor.link("Approve a program").click()
    enter(visitor, "The code that it shows", "nonsense")
    expect(visitor.page.get_by_text("No program is waiting with that code")).to_be_visible()
    enter(visitor, "The code that it shows", f" {other['user_code'].lower()} ")
    visitor.button("Deny").click()
    expect(visitor.page.get_by_role("status")).to_contain_text("Denied")
    assert fetch_token(other)["error"] == "access_denied"
    visitor.excuse("status of 404")
