"""A person at the page, in a real browser."""

import json
import os
import random
import shutil
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from playwright.sync_api import expect, sync_playwright

from tests.waiting import PATIENCE, until

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True}
MOST_CLICKS = 3000
IDLE = ("discard", "drop_nuts", "end_turn", "go_again")
HTTP = httpx.Client(timeout=PATIENCE, headers={"Connection": "close"})

expect.set_options(timeout=PATIENCE * 1000)


@contextmanager
def chromium():
    """The one in DREY_TEST_BROWSER, or on PATH, or else Playwright's own."""
    found = next(filter(None, map(shutil.which, BROWSERS)), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=os.environ.get("DREY_TEST_BROWSER") or found
        )
        try:
            yield browser
        finally:
            browser.close()


class Visitor:
    """A browser context of its own. Whatever its console complains of gathers in `errors`."""

    def __init__(self, browser, url, *, pace="instant", **context):
        self.url = url
        stored = [{"name": "drey.preference.pace", "value": json.dumps(pace)}]
        state = {"origins": [{"origin": url, "localStorage": stored}]}
        settings = {**DESKTOP, "reduced_motion": "reduce", **context}
        self.context = browser.new_context(storage_state=state, **settings)
        self.context.set_default_timeout(PATIENCE * 1000)
        self.touches = settings.get("has_touch", False)
        self.page = self.context.new_page()
        self.chance = random.Random(0)
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._hear)
        self.targets = self.page.locator(".target")
        self.result = self.page.locator(".result")
        self.prompt = self.page.locator(".prompt")
        self.log = self.page.get_by_role("group", name="Log")

    def _hear(self, message):
        if message.type == "error":
            self.errors.append(message.text)

    def excuse(self, text):
        """Takes back errors that a test has caused on purpose, of which there must be some."""
        assert any(text in error for error in self.errors), self.errors
        self.errors[:] = [error for error in self.errors if text not in error]

    def visit(self, fragment=""):
        self.page.goto(f"{self.url}/#/{fragment}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, locator):
        locator.tap() if self.touches else locator.click()

    @property
    def table_id(self):
        return self.page.url.rsplit("/", 1)[1]

    @property
    def ply(self):
        return int(self.page.locator(".table").get_attribute("data-ply"))

    def api(self, route="", body=None):
        """Calls a route of the open table behind the page's back, as this visitor."""
        ticket = self.page.evaluate("id => localStorage[`drey.table.${id}`]", self.table_id)
        headers = {"Authorization": f"Bearer {json.loads(ticket)['token']}"}
        url = f"{self.url}/v1/tables/{self.table_id}{route}"
        method = "GET" if body is None else "POST"
        answer = HTTP.request(method, url, json=body, headers=headers)
        return answer.raise_for_status().json()

    def sit_down(self, game, seats=2, **terms):
        """Opens a seeded table against easy bots, at which this visitor goes first."""
        body = {"game": game, "seats": seats, "name": "Player", "bot_level": "easy", "seed": 1}
        created = HTTP.post(f"{self.url}/v1/tables", json=body | terms)
        token, table = (created.raise_for_status().json()[key] for key in ("token", "table"))
        self.visit()
        ticket = [f"drey.table.{table['id']}", json.dumps({"token": token, "at": 0})]
        self.page.evaluate("([key, value]) => localStorage.setItem(key, value)", ticket)
        self.visit(f"table/{table['id']}")
        self.api("/start", {"first_seat": 0})
        self.await_turn()

    def await_turn(self):
        """Waits until there is something to click, and says whether the game goes on."""
        self.targets.or_(self.result).first.wait_for()
        return self.targets.count() > 0

    def click_any_target(self):
        self.press(self.targets.nth(self.chance.randrange(self.targets.count())))

    def play_until(self, condition):
        for _ in range(MOST_CLICKS):
            if not self.await_turn() or condition():
                return
            self.click_any_target()
        raise AssertionError(f"still playing after {MOST_CLICKS} clicks")

    def play_out(self):
        self.play_until(lambda: False)

    def hinted_move(self):
        """Asks again while the worker is too slow, as it may be on a loaded machine."""

        def ask():
            with suppress(httpx.HTTPStatusError):
                return self.api("/hints", {})["moves"][0]["move"]

        return until(ask, "a hint")

    def keen_move(self, view):
        """Any move that does something, if there is one."""
        moves = view["legal_moves"]
        return self.chance.choice([move for move in moves if move["type"] not in IDLE] or moves)

    def play_through_api(self, choose, stop=lambda view: False):
        """Much quicker than clicking. Returns the last view, once the page shows it too."""
        view = self.api()
        while not (view["ending"] or (view["legal_moves"] and stop(view))):
            if view["legal_moves"]:
                view = self.api("/moves", {"ply": view["ply"], "move": choose(view)})
            else:
                view = self.api(f"?after={view['version']}")
        self.page.locator(f'.table[data-ply="{view["ply"]}"]').wait_for()
        return view

    def barriers(self):
        """What axe-core finds serious or critical on the screen as it stands."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text())
        found = self.page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        return [
            f"{rule['id']}: {node['target']} {node['failureSummary']}"
            for rule in found
            if rule["impact"] in ("serious", "critical")
            for node in rule["nodes"]
        ]

    def check_screen(self):
        assert self.barriers() == []
        assert not self.scrolls_sideways()

    def scrolls_sideways(self):
        width = self.page.evaluate("document.documentElement.scrollWidth")
        return width > self.page.viewport_size["width"]
