"""At every size, what matters is in view, not covered, and big enough for a finger."""

import pytest
from playwright.sync_api import expect

from tests.web.visitor import FINGER, HTTP, LAPTOP, TOUCH


@pytest.mark.long
@pytest.mark.parametrize(
    ("game", "seats", "options", "phases"),
    [
        ("nuts", 3, {}, ["play", "place"]),
        pytest.param("nuts", 10, {}, ["play"], marks=pytest.mark.slow),
        ("squirrels", 5, {}, ["place", "act", "bury"]),
        ("truffles", 4, {"clever": True}, ["place", "lift", "choose", "swap"]),
    ],
)
def test_each_decision_can_be_made_without_scrolling(visitor, game, seats, options, phases):
    visitor.sit_down(game, seats, options=options)
    last_line = visitor.log.get_by_role("listitem").last
    for phase in phases:
        visitor.play_through_api(visitor.keen_move, lambda v, due=phase: v["state"]["phase"] == due)
        assert visitor.await_turn()
        for size in visitor.sizes():
            visitor.check_in_view(visitor.targets, least=0 if size == LAPTOP else FINGER)
            visitor.check_in_view(visitor.prompt, visitor.button("Rules"))
            expect(last_line).to_be_in_viewport()
    visitor.check_screen()


@pytest.mark.long
def test_on_a_phone_long_names_and_every_score_can_be_read_and_a_hint_marks_a_button(arrive):
    squeezed = """names => names
        .filter((name) => name.clientWidth < Math.min(name.scrollWidth, 32))
        .map((name) => name.textContent)"""
    visitor = arrive(**TOUCH)
    for game, seats in [("nuts", 3), ("truffles", 4), ("squirrels", 5)]:
        body = {"game": game, "seats": seats, "name": "Ann", "bot_level": "easy", "hints": True}
        made = HTTP.post(f"{visitor.url}/v1/tables", json=body | {"seed": 1}).json()
        table = f"{visitor.url}/v1/tables/{made['table']['id']}"
        others = [
            HTTP.post(f"{table}/seats", json={"name": f"Wilhelmina {seat}"}).json()["token"]
            for seat in range(1, seats)
        ]
        visitor.hold(made["table"]["id"], made["token"])
        visitor.visit(f"table/{made['table']['id']}")
        visitor.api("/start", {"first_seat": 0})
        for token in others:
            HTTP.post(f"{table}/leave", json={}, headers={"Authorization": f"Bearer {token}"})
        expect(visitor.page.locator(".nameplate > .icon")).to_have_count(seats - 1)
        assert visitor.page.locator(".who b").evaluate_all(squeezed) == []
        visitor.api("/moves", {"ply": 0, "move": visitor.api()["legal_moves"][-1]})
        if game != "squirrels":
            visitor.api("/resign", {})

    def suggest_foraging(route):
        view = visitor.api()
        move = next(filter(is_foraging, view["legal_moves"]))
        route.fulfill(json={"ply": view["ply"], "moves": [{"move": move, "text": "Forage"}]})

    def is_foraging(move):
        return move["type"] == "forage"

    visitor.play_through_api(visitor.keen_move, lambda v: any(map(is_foraging, v["legal_moves"])))
    visitor.page.route("**/hints?*", suggest_foraging)
    visitor.button("Hint").tap()
    expect(visitor.page.locator(".suggested")).to_contain_text("Forage")
    visitor.check_in_view(visitor.page.locator(".suggested"), least=FINGER)

    visitor.play_through_api(visitor.keen_move, lambda v: v["state"]["season"] == "winter")
    visitor.check_in_view(visitor.page.locator(".larder b"))


def test_on_a_phone_a_leaders_handle_stays_on_one_line(arrive):
    def with_a_leader(route):
        figures = {"rating": 1612, "deviation": 290, "games": 1200, "place": None}
        leader = {"handle": "nutcracker_2000_v2", "kind": "program", "provisional": True}
        route.fulfill(json=route.fetch().json() | {"items": [leader | figures]})

    visitor = arrive(**TOUCH)
    visitor.page.route("**/leaderboard*", with_a_leader)
    visitor.visit("leaders")
    assert visitor.link("nutcracker_2000_v2").evaluate("(it) => it.getClientRects().length") == 1
    visitor.check_in_view(visitor.page.get_by_role("cell"))


def test_on_a_phone_a_cell_is_picked_and_then_the_deed(arrive):
    visitor = arrive(**TOUCH)
    visitor.sit_down("squirrels")
    visitor.button("Start at A3").tap()
    cell = visitor.page.get_by_role("button", name="Go to or Dig at").first
    name = cell.text_content()[-2:]
    cell.tap()
    visitor.check_in_view(visitor.targets, least=FINGER)
    visitor.button(f"Dig at {name}").tap()
    expect(visitor.prompt).to_contain_text(f"to bury at {name}")


@pytest.mark.long
def test_on_a_phone_a_swap_and_unread_talk_are_in_view(arrive):
    host, guest = arrive(), arrive(**TOUCH)
    host.visit("new/truffles")
    host.page.get_by_role("radio", name="2", exact=True).check()
    host.page.get_by_role("checkbox", name="Clever").check()
    host.button("Invite friends").click()
    guest.join(host.page.get_by_label("Invitation link").input_value())
    host.start("Player")
    host.await_turn()
    while True:
        mover = (host, guest)[host.api()["to_move"]]
        view = mover.api()
        move = mover.keen_move(view)
        if move["type"] == "take_truffle" and mover is guest:
            move = {"type": "go_again"}  # Or the guest might win before the host can swap.
        elif move["type"] == "keep_piles":
            move = view["legal_moves"][0]
        mover.api("/moves", {"ply": view["ply"], "move": move})
        if move["type"] == "swap_piles":
            break
    host.say("did you see that?")

    teaser = guest.page.locator(".teaser")
    expect(teaser).to_contain_text("did you see that?")
    expect(guest.page.get_by_label("Just swapped")).to_have_count(2)
    expect(guest.log.get_by_text("swaps the")).to_be_in_viewport()
    guest.check_in_view(teaser, guest.button("Log and talk 1 unread"))
    teaser.tap()
    guest.check_in_view(guest.page.get_by_label("Message"), guest.chat)
    guest.button("Log and talk").tap()
    expect(teaser).to_have_count(0)
