"""The page cuts at every kind of start, wherever the player is, and says what that proves."""

import json
import re

import httpx
import pytest
from playwright.sync_api import expect

from drey import verify
from tests.dishonest import CHEATS, Dishonest
from tests.dishonest.cheats import Honest
from tests.server import Server
from tests.waiting import until
from tests.web.checker import node_verdict
from tests.web.visitor import HTTP, PROVED

FAILED, UNPROVED = "This game failed its check", "The deal is not proved"
CAUGHT = {
    "late_secret": FAILED,
    "swapped_entropy": FAILED,
    "changed_options": FAILED,
    "changed_seats": FAILED,
    "confederate_last": FAILED,
    "confederate_silent": UNPROVED,
    "dropped_pledge": FAILED,
    "dropped_reveal": UNPROVED,
}
DEALING_AGAIN = ("dropped_table", "abandoned_table")
LEDGERS = {"shrunk_ledger": "the ledger had", "forked_ledger": "entries have changed"}
NO_WEBCRYPTO = "Object.defineProperty(Crypto.prototype, 'subtle', {value: undefined})"


def cases(names, quick):
    """One of a kind runs by default."""
    return [pytest.param(name, marks=[] if name in quick else pytest.mark.slow) for name in names]


@pytest.fixture
def front(site):
    with Dishonest(site) as running:
        yield running


def test_every_cheat_is_tried():
    assert {*CAUGHT, *DEALING_AGAIN, *LEDGERS} == {*CHEATS}


@pytest.mark.parametrize("cheat", cases(CAUGHT, ["swapped_entropy", "confederate_silent"]))
def test_no_cheat_at_the_cut_ends_in_a_proved_deal(arrive, front, cheat, tmp_path):
    visitor, front.cheat = arrive(front.url), cheat
    assert [visitor.play()] == [*front.cheated]
    visitor.resign()
    expect(visitor.verdict).to_contain_text(CAUGHT[cheat])
    if CAUGHT[cheat] == FAILED:
        evidence = visitor.save_evidence(tmp_path)
        assert node_verdict(evidence).returncode == 1
        assert verify(evidence).verdict == "failed"
    visitor.page.close()


@pytest.mark.parametrize("cheat", cases(DEALING_AGAIN, ["dropped_table"]))
def test_a_deal_in_place_of_a_lost_one_is_not_proved_and_the_next_is(arrive, front, cheat):
    visitor, front.cheat = arrive(front.url), cheat
    visitor.visit()
    visitor.button("Play Trüffeln Schnüffeln").click()
    visitor.page.wait_for_url(re.compile("#/table/"))
    (lost,) = until(lambda: front.cheated)
    visitor.play()
    visitor.resign()
    expect(visitor.verdict).to_contain_text(re.compile(f"{UNPROVED}.*{re.escape(lost)}"))
    if cheat == "dropped_table":
        visitor.calls.get_by_role("button", name="See why").click()
        expect(visitor.page.get_by_role("dialog")).to_contain_text("is not accounted for")
        visitor.button("Stop warning me").click()
    expect(visitor.calls).to_be_empty()
    visitor.play()
    visitor.resign()
    expect(visitor.verdict).to_contain_text(PROVED)
    visitor.page.close()
    visitor.overlook("status of 404")


@pytest.mark.long
@pytest.mark.parametrize("cheat", cases(LEDGERS, ["shrunk_ledger"]))
def test_a_ledger_that_has_not_only_grown_fails_for_good(arrive, front, cheat, tmp_path):
    visitor = arrive(front.url)
    for _ in range(2):
        visitor.play()
        visitor.resign()
        expect(visitor.verdict).to_contain_text(PROVED)
    front.cheat = cheat
    visitor.play()
    visitor.resign()
    front.cheat = None
    visitor.page.reload()
    expect(visitor.verdict).to_contain_text(re.compile(f"{FAILED}.*{LEDGERS[cheat]}", re.I))
    assert node_verdict(visitor.save_evidence(tmp_path)).returncode == 1
    if cheat == "shrunk_ledger":
        visitor.check_screen(visitor.verdict, visitor.result)
    visitor.page.close()


class NoOpening(Honest):
    """Until the deal, it has no sound proof that the table is in its ledger."""

    def answer(self, call):
        answer = super().answer(call)
        if not call.path.endswith("/proof") or answer.json()["closed"]:
            return answer
        proof = answer.json()
        proof["opened"]["entry"] += " "
        return httpx.Response(200, json=proof)


def test_nothing_is_revealed_at_a_table_that_is_not_in_the_ledger(arrive, front):
    visitor, front.cheat = arrive(front.url), NoOpening
    visitor.play()
    assert "cut_revealed" not in [event["type"] for event in visitor.api("/events")["items"]]
    visitor.resign()
    expect(visitor.verdict).to_contain_text(UNPROVED)
    visitor.page.close()


@pytest.mark.long
def test_a_guest_on_another_screen_and_one_with_no_webcrypto_both_cut(arrive, tmp_path):
    host, guest = arrive(), arrive()
    host.context.add_init_script(NO_WEBCRYPTO)
    link = host.invite("truffles")
    guest.join(link)
    guest.visit("leaders")
    host.start("Guest")
    guest.calls.get_by_role("link", name="Go").wait_for()
    guest.check_screen(guest.calls)
    guest.link("Go").click()
    guest.resign()
    expect(guest.verdict).to_contain_text(PROVED)
    expect(host.verdict).to_contain_text("Nothing was checked")
    host.button("History").click()
    assert PROVED in node_verdict(host.save_evidence(tmp_path)).stdout


@pytest.mark.slow
def test_of_two_tabs_and_a_second_device_one_browser_cuts_and_only_it_claims_proof(arrive):
    laptop, phone = arrive(), arrive()
    handle = laptop.choose_handle()
    phone.visit("you")
    kept = laptop.page.evaluate("localStorage['drey.account']")
    phone.page.evaluate("kept => localStorage['drey.account'] = kept", kept)
    phone.page.reload()
    for screen in (phone, laptop.another_tab()):
        screen.visit()
        screen.page.get_by_role("heading", name=f"Welcome back, {handle}").wait_for()
    body = {"game": "nuts", "seats": 2, "start": "now", "cut": True}
    headers = {"Authorization": f"Bearer {json.loads(kept)['token']}"}
    table = HTTP.post(f"{laptop.url}/v1/tables", json=body, headers=headers).json()["table"]["id"]
    phone.page.get_by_role("region", name="Your tables").get_by_text("Your move").wait_for()
    for device in (laptop, phone):
        device.visit(f"table/{table}")
    phone.resign()
    said = sorted(device.verdict.inner_text() for device in (laptop, phone))
    assert "not made in this browser" in said[0]
    assert PROVED in said[1]
    for device in (laptop, phone):
        device.overlook("status of 409")
    expect(laptop.calls).to_be_empty()


@pytest.mark.parametrize("step", cases(["pledge", "entropy"], ["pledge"]))
def test_a_reload_with_a_step_unanswered_spoils_nothing(visitor, step):
    def swallow(route):
        if step not in route.request.post_data_json:
            return route.continue_()
        if step == "pledge":
            route.fetch()
        return swallowed.append(route)

    swallowed = []
    visitor.page.route("**/cut", swallow)
    visitor.visit()
    visitor.button("Play Trüffeln Schnüffeln").click()
    # Routes are handled only during a call to the browser.
    until(lambda: "table" in visitor.page.evaluate("location.hash") and swallowed, "the step")
    visitor.page.unroute("**/cut")
    visitor.page.reload()
    visitor.await_turn()
    visitor.resign()
    expect(visitor.verdict).to_contain_text(PROVED)


@pytest.mark.slow
def test_a_restart_in_mid_cut_spoils_nothing(arrive, tmp_path):
    def kill_first(route):
        server.kill()
        route.abort()

    with Server(tmp_path) as server:
        visitor = arrive(server.url)
        visitor.page.route("**/cut", kill_first, times=1)
        visitor.visit()
        visitor.button("Play Trüffeln Schnüffeln").click()
        expect(visitor.notice).to_contain_text("The connection is lost")
        server.start()
        visitor.await_turn()
        visitor.resign()
        expect(visitor.verdict).to_contain_text(PROVED)
        visitor.page.close()
    visitor.excuse("net::ERR_")
