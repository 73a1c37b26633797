"""Games from outside on the page. The guide's is installed as a package of its own."""

import json
import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect

import drey
from tests.cli.test_guides import blocks
from tests.outside_games import EXAMPLES
from tests.server import DREY, Server
from tests.source import ROOT
from tests.waiting import PATIENCE, until
from tests.web.checker import evaluated
from tests.web.visitor import FINGER, TOUCH

GUIDE = "docs/adding-a-game.md"

pytestmark = pytest.mark.xdist_group("web outside games")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The `drey` command of an environment that has the package."""
    source, target = (tmp_path_factory.mktemp(name) for name in ("source", "site-packages"))
    (source / "duel").mkdir()
    game = blocks(GUIDE, "python")[0].replace("moves = [Bid]", 'moves, board = [Bid], "board.js"')
    (source / "duel/__init__.py").write_text(game)
    (source / "duel/board.js").write_text(*blocks(GUIDE, "js"))
    (source / "pyproject.toml").write_text(*blocks(GUIDE, "toml"))
    offline = "--quiet", "--no-index", "--no-build-isolation", "--disable-pip-version-check"
    pip = [sys.executable, "-m", "pip", "install", *offline, "--target", target, source]
    subprocess.run(pip, check=True, timeout=PATIENCE)
    path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(target)]))
    return ["env", f"PYTHONPATH={path}", *DREY]


@pytest.fixture(scope="module")
def site(installed, tmp_path_factory):
    given = " ".join([*EXAMPLES.values(), f"{ROOT}/tests/domain/games/kit/jumble.py:Jumble"])
    with Server(tmp_path_factory.mktemp("site"), command=installed, games=given) as server:
        yield server


@pytest.mark.long
def test_an_installed_game_is_played_on_the_page_and_over_http_rated_and_audited(
    installed, site, visitor, tmp_path
):
    handle = visitor.choose_handle()
    visitor.visit("new/duel")
    visitor.page.get_by_role("radio", name="Easy", exact=True).check()
    visitor.page.get_by_role("checkbox", name="Rated").check()
    visitor.button("Play against bots").click()
    visitor.await_turn()
    expect(visitor.targets.locator("b")).to_have_text(["$1", "$2", "$3", "$4", "$5"])
    visitor.play_out()
    with drey.Client(site.url) as program:
        program.register("Robin", kind="program")
        table = program.create_table("duel", 2, bot_level="hard", rated=True, start="now")
        for view in program.turns(table):
            program.move(view, view["legal_moves"][0])

        def rated():
            return {line["handle"] for line in program.leaderboard("duel")}

        until(lambda: rated() == {handle, "Robin"}, "both ratings")
        terms = json.loads(program.history(table).splitlines()[0])["data"]
    assert terms["package"] == {"name": "duel", "version": "1.0"}
    audit = [*installed, "audit", site.url, "--state", tmp_path / "audit", "--bots", "--json"]
    done = subprocess.run(audit, capture_output=True, text=True, timeout=PATIENCE)
    report = json.loads(done.stdout)
    assert (report["verdict"], report["ratings"], report["tables"]["with_bots"]) == ("sound", 2, 2)


@pytest.mark.parametrize(
    ("game", "seats", "options"),
    [("kuhn", 2, {"hands": 2}), ("liars_dice", 3, {"dice": 1}), ("oh_hell", 4, {"cards": 3})],
)
def test_an_example_is_played_to_its_end_on_a_phone(arrive, game, seats, options):
    visitor = arrive(**TOUCH)
    visitor.sit_down(game, seats, options=options)
    visitor.check_in_view(visitor.targets.first, least=FINGER - 4)
    visitor.play_out()
    expect(visitor.result).to_be_visible()


def test_a_move_of_two_fields_is_made_in_two_choices(arrive):
    visitor = arrive(**TOUCH)
    visitor.sit_down("liars_dice")
    visitor.press(visitor.button("Bid: count: 1"))
    visitor.press(visitor.button("Bid 1: face: 3"))
    until(lambda: visitor.ply > 0, "the move")
    made = next(event for event in visitor.api("/events")["items"] if event["type"] == "move_made")
    assert made["data"]["move"] == {"type": "bid", "count": 1, "face": 3}


def test_any_kind_of_option_is_chosen_and_a_card_with_several_uses_asks_which(visitor):
    visitor.visit("new/jumble")
    visitor.page.get_by_label("Cards").select_option("abcdefghijkl")
    visitor.page.get_by_role("checkbox", name="Long").uncheck()
    visitor.button("Play against bots").click()
    visitor.await_turn()
    view = visitor.api()
    assert view["options"] == {"cards": "abcdefghijkl", "long": False}
    card = next(move["card"] for move in view["legal_moves"] if move["type"] == "slip")
    visitor.page.locator(".own-seat").get_by_role("button", name=card, exact=True).first.click()
    visitor.button("Slip: to rival: yes").click()
    expect(visitor.log).to_contain_text(f"You slip {card}, to rival yes.")


def test_a_hand_of_oh_hell_can_be_seen_and_reached_on_every_screen(visitor):
    visitor.sit_down("oh_hell", 4)
    visitor.click_any_target()
    until(lambda: visitor.ply >= 4 and visitor.await_turn(), "the first trick")
    visitor.check_screen(visitor.targets, visitor.prompt)


def test_a_game_with_no_board_is_played_from_its_text(visitor):
    def without_its_folder(route):
        route.fulfill(
            response=(page := route.fetch()),
            body=page.text().replace("games/truffles/index.js", "none"),
        )

    visitor.page.route("**/main.js", without_its_folder)
    visitor.sit_down("truffles")
    board = visitor.api("?text=true")["text"]["board"]
    expect(visitor.page.locator("pre.felt")).to_have_text(board)
    visitor.play_until(lambda: visitor.ply >= 4)


def test_an_authors_heading_needs_no_blank_line_under_it():
    body = "return (await load('ui/markdown')).sectionsOf(given);"
    close, spaced = (
        evaluated(body, f"## Setup{gap}Deal three.\n\n- Bet") for gap in ("\n", "\n\n")
    )
    assert close == spaced
    assert (close[0]["heading"], len(close[0]["content"])) == ("Setup", 2)
