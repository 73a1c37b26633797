"""A person at the page, in a real browser."""

import copy
import json
import os
import random
import re
import shutil
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from playwright.sync_api import expect, sync_playwright

from tests.waiting import PATIENCE, until

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
# Each window would load its address bar's pop-ups, which takes longer than most tests do.
NO_TOOLBAR_PAGES = "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI"
LAPTOP, TALL_PHONE, PHONE, SIDEWAYS = (1366, 650), (390, 720), (360, 640), (740, 340)
SIZES = (LAPTOP, TALL_PHONE, PHONE, SIDEWAYS)
PROVED = "The deal is proved"
FINGER = 44
COLOUR_RULES = ["color-contrast", "link-in-text-block"]
TOUCH = {"size": PHONE, "has_touch": True, "is_mobile": True}
MOST_CLICKS = 3000
IDLE = ("discard", "drop_nuts", "end_turn", "go_again")
HTTP = httpx.Client(timeout=PATIENCE, headers={"Connection": "close"})
# What is wrong with each element, for a player who does not scroll.
OUT_OF_SIGHT = """(elements, least) => elements.flatMap((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const name = element.dataset.at ?? element.textContent.slice(0, 40);
    const probes = [[0.5, 0.5], [0.5, 0.15], [0.5, 0.85], [0.15, 0.5], [0.85, 0.5]];
    const hits = probes.map(([i, j]) => document.elementFromPoint(x + width * i, y + height * j));
    const stray = hits.findIndex((hit) => !element.contains(hit));
    if (stray >= 0) return `${name} is under ${hits[stray]?.outerHTML.slice(0, 60) ?? "the edge"}`;
    return Math.min(width, height) < least - 0.5 ? `${name} is ${width} by ${height}` : [];
})"""
PREFER_PACE = """(url, pace) => {
    if (location.origin === new URL(url).origin)
        localStorage["drey.preference.pace"] ??= JSON.stringify(pace);
}"""
NOTE_NOTIFICATIONS = """document.hasFocus = () => false;
window.told = [];
window.Notification = new Proxy(Notification, {
    construct: (real, [title, options]) => (told.push(title), new real(title, options)),
    get: (real, name) => (name === "permission" ? "granted" : real[name]),
});"""

expect.set_options(timeout=PATIENCE * 1000)


@contextmanager
def chromium(*flags):
    """The one in DREY_TEST_BROWSER, or on PATH, or else Playwright's own."""
    found = next(filter(None, map(shutil.which, BROWSERS)), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=os.environ.get("DREY_TEST_BROWSER") or found,
            args=[NO_TOOLBAR_PAGES, *flags],
        )
        try:
            yield browser
        finally:
            browser.close()


def viewport(size):
    return dict(zip(("width", "height"), size, strict=True))


class Visitor:
    """A browser context of its own. Whatever its console complains of gathers in `errors`."""

    def __init__(self, browser, url, *, size=LAPTOP, pace="instant", **context):
        self.url = url
        settings = {"viewport": viewport(size), "reduced_motion": "reduce", **context}
        self.context = browser.new_context(**settings)
        # Not by `storage_state`, for which Playwright opens one more page.
        self.context.add_init_script(f"({PREFER_PACE})(...{json.dumps([url, pace])})")
        self.context.set_default_timeout(PATIENCE * 1000)
        self.touches = settings.get("has_touch", False)
        self.chance = random.Random(0)
        self.errors = []
        self._open_page()

    def _open_page(self):
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._hear)
        self.targets = self.page.locator(".target:not(.aside)")
        self.result = self.page.locator(".result")
        self.verdict = self.page.locator(".notes .check:not(.checking)")
        self.calls = self.page.get_by_role("region", name="Waiting for you")
        self.prompt = self.page.locator(".prompt")
        self.notice = self.page.locator(".notice")
        self.log = self.page.get_by_role("group", name="Log")
        self.chat = self.page.get_by_role("log", name="Chat")

    def another_tab(self):
        tab = copy.copy(self)
        tab._open_page()
        return tab

    def _hear(self, message):
        if message.type == "error":
            self.errors.append(f"{message.text} {message.location.get('url')}")

    def excuse(self, text):
        """Takes back errors that a test has caused on purpose, of which there must be some."""
        assert any(text in error for error in self.errors), self.errors
        self.overlook(text)

    def overlook(self, text):
        """Takes back errors that only some orders of events cause."""
        self.errors[:] = [error for error in self.errors if text not in error]

    def visit(self, fragment=""):
        self.page.goto(f"{self.url}/#/{fragment}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def press(self, locator):
        locator.tap() if self.touches else locator.click()

    def say(self, text):
        self.page.get_by_label("Message").fill(text)
        self.page.keyboard.press("Enter")

    def invite(self, game, *, name="Host", listed=False, clock=None, goal=None):
        """Sets a table for two, and returns its link."""
        self.visit(f"new/{game}")
        self.page.get_by_label("Your name").fill(name)
        self.page.get_by_role("radio", name="2", exact=True).check()
        self.page.get_by_text("Clock, lobby and hints").click()
        self.page.get_by_label("List in the lobby").set_checked(listed)
        if clock:
            self.page.get_by_role("combobox", name="Clock").select_option(label=clock)
        if goal:
            self.page.get_by_label("Nuts needed to win").fill(str(goal))
        self.button("Invite friends").click()
        return self.page.get_by_label("Invitation link").input_value()

    def join(self, link, name="Guest"):
        self.page.goto(link)
        self.page.get_by_label("Your name").fill(name)
        self.button("Sit here").click()
        expect(self.page.get_by_text("You are in.")).to_be_visible()

    def start(self, first="Host"):
        self.page.get_by_label("Who goes first").select_option(label=first)
        self.button("Start the game").click()

    def ask_for(self, wish):
        """Through the table's menu, and then again when asked whether it is meant."""
        self.button("Table…").click()
        self.button(wish).click()
        self.confirm(wish)

    def confirm(self, deed):
        self.page.get_by_role("dialog", name=f"{deed}?").get_by_role("button", name=deed).click()

    def play(self, game="Trüffeln Schnüffeln"):
        """One click on the front page. Returns the table's id."""
        self.visit()
        self.button(f"Play {game}").click()
        self.page.locator(".board .player").first.wait_for()
        return self.table_id

    def resign(self):
        self.ask_for("Resign")
        self.verdict.wait_for()

    def save_evidence(self, folder):
        with self.page.expect_download() as saving:
            self.button("Save the evidence").last.click()
        saving.value.save_as(path := folder / saving.value.suggested_filename)
        return path

    def choose_handle(self, stem="Hazel"):
        handle = f"{stem}{os.urandom(3).hex()}"
        self.visit("you")
        self.page.get_by_label("Handle", exact=True).fill(handle)
        self.button("Take this handle").click()
        expect(self.page.get_by_role("heading", name=f"You are {handle}")).to_be_visible()
        return handle

    @property
    def table_id(self):
        return self.page.url.split("#/")[1].split("/")[1]

    @property
    def ply(self):
        return int(self.page.locator(".table").get_attribute("data-ply"))

    def has_unsent(self):
        return "drey.unsent" in self.page.evaluate("Object.keys(localStorage).join()")

    def allow_notifications(self):
        """From the next load on, it looks elsewhere and notes what it is told."""
        self.context.grant_permissions(["notifications"])
        self.page.add_init_script(NOTE_NOTIFICATIONS)

    def told(self):
        return [re.sub("[\u2068\u2069]", "", title) for title in self.page.evaluate("told")]

    def api(self, route="", body=None, table=None):
        """Calls a route of the open table behind the page's back, as this visitor."""
        table = table or self.table_id
        kept = self.page.evaluate("({...localStorage})")
        holders = (kept.get(key, "{}") for key in (f"drey.table.{table}", "drey.account"))
        token = next(filter(None, (json.loads(holder).get("token") for holder in holders)))
        headers = {"Authorization": f"Bearer {token}"}
        url = f"{self.url}/v1/tables/{table}{route}"
        method = "GET" if body is None else "POST"
        answer = HTTP.request(method, url, json=body, headers=headers)
        return answer.raise_for_status().json()

    def hold(self, table, token):
        """Gives this browser a guest's seat that was taken through the API."""
        if not self.page.url.startswith(self.url):
            self.visit("you")
        ticket = [f"drey.table.{table}", json.dumps({"token": token, "at": 0})]
        self.page.evaluate("([key, value]) => localStorage.setItem(key, value)", ticket)

    def sit_down(self, game, seats=2, **terms):
        """Opens a seeded table against easy bots, at which this visitor goes first."""
        body = {"game": game, "seats": seats, "name": "Player", "bot_level": "easy", "seed": 1}
        created = HTTP.post(f"{self.url}/v1/tables", json=body | terms)
        token, table = (created.raise_for_status().json()[key] for key in ("token", "table"))
        self.hold(table["id"], token)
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

    def barriers(self, **options):
        """What axe-core finds serious or critical on the screen as it stands."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text())
        options["resultTypes"] = ["violations"]
        found = self.page.evaluate("(options) => axe.run(options)", options)["violations"]
        return [
            f"{rule['id']}: {node['target']} {node['failureSummary']}"
            for rule in found
            if rule["impact"] in ("serious", "critical")
            for node in rule["nodes"]
        ]

    def sizes(self):
        """Goes through the sizes of screen, and ends at the one that it had."""
        own = self.page.viewport_size
        for size in SIZES:
            self._resize(viewport(size))
            yield size
        self._resize(own)

    def _resize(self, size):
        self.page.set_viewport_size(size)
        self.page.evaluate("new Promise((drawn) => requestAnimationFrame(drawn))")

    def check_in_view(self, *locators, least=0):
        for locator in locators:
            size = self.page.viewport_size
            assert locator.count(), (locator, size)
            faults = locator.evaluate_all(OUT_OF_SIGHT, least)
            assert not faults, (faults, size)

    def check_screen(self, *in_view):
        """No barrier in light or dark, and at every size nothing too wide and these in view."""
        # The schemes differ in their colours alone.
        for scheme, rules in (("dark", {"runOnly": COLOUR_RULES}), ("light", {})):
            self.page.emulate_media(color_scheme=scheme)
            assert self.barriers(**rules) == [], scheme
        for size in self.sizes():
            assert self.page.evaluate("document.documentElement.scrollWidth") <= size[0]
            self.check_in_view(*in_view)
