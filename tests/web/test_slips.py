"""The page never plays a move for anybody: not by a hasty finger, nor by a key meant for chat."""

import pytest
from playwright.sync_api import expect

from tests.waiting import until
from tests.web.visitor import TOUCH


def second_half_of_a_double_click(visitor):
    visitor.page.mouse.down(click_count=2)
    visitor.page.mouse.up(click_count=2)


def test_typing_keeps_its_text_and_its_focus_when_the_game_starts(arrive):
    host, guest = arrive(), arrive()
    guest.join(host.invite("truffles"))
    guest.page.get_by_label("Message").press_sequentially("good")
    host.start("Guest")
    guest.await_turn()
    guest.page.keyboard.type(" luck all")
    guest.page.keyboard.press("Enter")
    expect(host.chat).to_contain_text("good luck all")
    assert host.api()["ply"] == 0


def test_no_slip_in_the_waiting_room_leaves_starts_or_ends_it(arrive):
    host, guest = arrive(), arrive()
    guest.page.goto(host.invite("truffles"))
    guest.button("Sit here").click()
    guest.button("Leave").hover()
    second_half_of_a_double_click(guest)
    host.page.get_by_label("Invitation link").press("Enter")
    host.button("Call it off").press("Enter")
    host.page.keyboard.press("Enter")
    expect(host.page.get_by_role("dialog")).to_have_count(0)

    guest.say("still here")
    expect(host.chat).to_contain_text("still here")
    view = host.api()
    assert (view["status"], view["seats"][1]["controller"]) == ("waiting", "human")


def test_enter_pressed_twice_on_dig_buries_nothing_and_one_click_abandons_nothing(visitor):
    visitor.sit_down("squirrels")
    visitor.button("Start at B3").click()
    visitor.page.get_by_role("button", name="Dig at").first.press("Enter")
    expect(visitor.prompt).to_contain_text("to bury at")
    expect(visitor.prompt).to_be_focused()
    visitor.page.keyboard.press("Enter")
    visitor.button("Table…").click()
    visitor.button("Abandon the game").dblclick()
    visitor.button("Not now").click()
    expect(visitor.prompt).to_contain_text("to bury at")
    assert visitor.api()["state"]["phase"] == "bury"


def test_a_double_click_makes_one_move_even_if_the_next_turn_arrives_in_between(visitor):
    visitor.sit_down("squirrels")
    visitor.click_any_target()
    end_turn = visitor.button("End turn")
    end_turn.click()
    expect(visitor.log).to_contain_text("round 2")
    end_turn.hover()
    second_half_of_a_double_click(visitor)
    # Had that been taken as a move, the buttons would have gone at once.
    assert end_turn.count() == 1
    assert visitor.api()["state"]["round"] == 2


def has_room_for_two(view):
    state = view["state"]
    spots = state["players"][0]["spots"]
    roomy = [spot["spot"] for spot in spots if spot["capacity"] - spot["nuts"] > 1]
    return roomy if state["phase"] == "place" and state["loose_nuts"]["nuts"] > 1 else []


@pytest.mark.parametrize("device", [{}, TOUCH], ids=["mouse", "touch"])
def test_two_quick_presses_on_a_hiding_spot_hide_two_nuts(arrive, device):
    visitor = arrive(**device)
    visitor.sit_down("nuts", options={"goal": 30})
    view = visitor.play_through_api(visitor.keen_move, stop=has_room_for_two)
    place = has_room_for_two(view)[0]
    spot = visitor.page.locator(f'.target[data-at="spot:0:{place}"]')
    if device:
        box = spot.bounding_box()
        for _ in range(2):
            visitor.page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
    else:
        spot.dblclick()

    def nuts_in(view):
        return view["state"]["players"][0]["spots"][place]["nuts"]

    until(lambda: nuts_in(visitor.api()) == nuts_in(view) + 2)
    assert visitor.api()["ply"] == view["ply"] + 2


def test_arrow_keys_go_the_way_that_they_point(visitor):
    visitor.sit_down("squirrels")
    visitor.button("Start at B2").focus()
    for key, cell in [("Down", "B3"), ("Right", "C3"), ("Up", "C2"), ("Left", "B2")]:
        visitor.page.keyboard.press(f"Arrow{key}")
        expect(visitor.button(f"Start at {cell}")).to_be_focused()
