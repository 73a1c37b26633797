"""Learning from a game, on a phone."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.server import Server
from tests.web.visitor import FINGER, HTTP, TOUCH

pytestmark = pytest.mark.xdist_group("web coaching")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("coaching"), auto_reviews=True) as server:
        yield server


@pytest.fixture
def phone(arrive):
    return arrive(**TOUCH)


def lose(phone):
    """Plays a seeded game of truffles badly."""
    phone.sit_down("truffles", seed=2)
    final = phone.play_through_api(phone.keen_move)
    assert 0 not in final["result"]["winners"]


def make(phone, move):
    """Taps what makes a move of truffles."""
    piece = f"pile:{move['pile']}" if "pile" in move else "button:Go again"
    phone.press(phone.page.locator(f'.target[data-at="{piece}"]'))


@pytest.mark.long
def test_a_lost_game_leads_to_a_mistake_that_is_solved_and_to_a_finished_second_try(phone):
    page = phone.page
    lose(phone)
    lost = phone.table_id
    phone.press(phone.link("Learn from this game"))
    expect(page.get_by_label("Summary")).to_contain_text("accuracy")
    review = phone.api("/review/0")
    expect(page.get_by_label("Summary")).to_contain_text(review["summary"]["scale"])
    mistake = next(m for m in review["moves"] if m["costly"] and "pile" in m["best"]["move"])
    expect(page.get_by_label("Mistakes")).not_to_contain_text(mistake["reason"])
    phone.check_screen()

    row = page.get_by_label(f"Move {mistake['ply'] + 1}", exact=True)
    phone.press(row.get_by_role("link", name="Solve it"))
    make(phone, mistake["played"]["move"])
    expect(phone.prompt).to_contain_text("Not quite")
    phone.check_screen(page.get_by_text(mistake["reason"]).first, phone.button("Try again"))
    phone.press(phone.button("Try again"))
    make(phone, mistake["best"]["move"])
    expect(phone.prompt).to_contain_text("Solved!")

    phone.press(phone.button("Play on"))
    expect(page.locator(".table.playing")).to_have_attribute("data-ply", str(mistake["ply"]))
    assert phone.table_id != lost
    assert phone.api()["practice"]
    make(phone, mistake["best"]["move"])
    expect(page.locator(".table")).not_to_have_attribute("data-ply", str(mistake["ply"]))
    phone.play_through_api(phone.keen_move)
    expect(phone.result).to_contain_text(re.compile(r"wins?\b"))
    expect(phone.verdict).not_to_have_class(re.compile("failed"))


@pytest.mark.long
def test_a_players_mistake_waits_on_the_front_page_and_solving_it_starts_a_streak(phone):
    page = phone.page
    phone.choose_handle()
    player = json.loads(page.evaluate("localStorage['drey.account']"))
    headers = {"Authorization": f"Bearer {player['token']}"}
    terms = {"game": "truffles", "seats": 2, "bot_level": "easy", "seed": 1}
    made = HTTP.post(f"{phone.url}/v1/tables", json=terms, headers=headers).json()
    phone.visit(f"table/{made['table']['id']}")
    phone.api("/start", {"first_seat": 0})
    phone.play_through_api(phone.keen_move)

    phone.visit()
    today = page.get_by_label("Puzzles")
    expect(today).to_contain_text("of yours to practise")
    puzzle = HTTP.get(f"{phone.url}/v1/me/puzzles/next", headers=headers).json()
    answers = f"{phone.url}/v1/puzzles/{puzzle['id']}/answers"
    phone.press(phone.link("Practise"))
    expect(page.get_by_text("From one of your own games")).to_be_visible()
    phone.check_in_view(phone.targets, least=FINGER)
    guess = {"move": puzzle["view"]["legal_moves"][0]}
    make(phone, HTTP.post(answers, json=guess, headers=headers).json()["best"])
    expect(phone.prompt).to_contain_text("Solved!")
    phone.press(phone.button("Next puzzle"))
    expect(phone.prompt).to_contain_text("Find the best move")

    phone.visit()
    expect(today).to_contain_text("1-day streak")
    phone.press(phone.link("Insights"))
    for name in ("Accuracy goes from", "Luck lies between"):
        expect(page.get_by_role("img", name=name)).to_be_visible()
    expect(page.get_by_label("What costs you most").get_by_role("listitem").first).to_be_visible()
    phone.check_screen()


@pytest.mark.parametrize("game", ["Hide Your Nuts", "Sneaky Squirrels"])
def test_a_guest_answers_todays_puzzle_on_the_board_and_is_told_why(phone, game):
    phone.visit()
    phone.press(phone.page.get_by_role("link", name=f"Today’s puzzle: {game}"))
    phone.targets.first.wait_for()
    with phone.page.expect_response(re.compile("/answers")) as answered:
        while "Find the best move" in phone.prompt.inner_text() and phone.targets.count():
            phone.press(phone.targets.first)
    verdict = answered.value.json()
    expect(phone.prompt).to_contain_text("Solved!" if verdict["solved"] else "Not quite")
    phone.check_in_view(phone.page.locator(".notes").get_by_text(verdict["reason"]))
