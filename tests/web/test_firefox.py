"""The main paths in a stock Firefox, which Playwright cannot drive."""

import json
import random
import re
import shutil
from contextlib import ExitStack

import pytest
from selenium import webdriver
from selenium.common import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from drey.cli.local_redis.download import fetched
from tests.waiting import PATIENCE
from tests.web.visitor import LAPTOP, OUT_OF_SIGHT, SIDEWAYS

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("firefox")]

TARGETS = ".target:not(.aside)"
KEEP_ERRORS = """window.errors = [];
for (const type of ["error", "unhandledrejection", "securitypolicyviolation"])
    addEventListener(type, (it) => errors.push(String(it.message ?? it.reason ?? it.type)));"""


class Fox:
    def __init__(self, driver, url):
        self.driver, self.url = driver, url
        driver.get(url)
        pace = json.dumps("instant")
        driver.execute_script("localStorage.setItem('drey.preference.pace', arguments[0])", pace)
        driver.execute_script(KEEP_ERRORS)

    def until(self, attempt):
        passing = NoSuchElementException, StaleElementReferenceException
        return WebDriverWait(self.driver, PATIENCE, 0.02, passing).until(lambda _: attempt())

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def visit(self, fragment):
        self.driver.execute_script("location.hash = arguments[0]", f"#/{fragment}")

    def press(self, name, within=""):
        path = f"{within}//*[self::button or self::a or self::label][normalize-space()='{name}']"

        def attempt():
            control = self.driver.find_element(By.XPATH, path)
            self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", control)
            control.click()
            return True

        self.until(attempt)

    def type(self, selector, text):
        def attempt():
            field = self.driver.find_element(By.CSS_SELECTOR, selector)
            field.clear()
            field.send_keys(text)
            return True

        self.until(attempt)

    def sees(self, text):
        """Whatever marks of direction stand round a name."""
        return self.until(lambda: text in re.sub("[\u2068\u2069]", "", self.all("body")[0].text))

    def play_out(self):
        """By keyboard, since Marionette counts quick clicks on one place as a double click."""
        dice = random.Random(0)

        def step():
            if targets := self.all(TARGETS):
                dice.choice(targets).send_keys(Keys.ENTER)
            return self.all(".result") or targets

        while not self.all(".result"):
            self.until(step)

    def out_of_sight(self, selector):
        return self.driver.execute_script(
            f"return ({OUT_OF_SIGHT})(arguments[0], 0)", self.all(selector)
        )


@pytest.fixture
def fox(site):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "these tests need Firefox on PATH, such as Debian's firefox-esr"
    geckodriver = shutil.which("geckodriver") or fetched("geckodriver", "0", print) / "geckodriver"
    foxes = []

    def arrive(size=LAPTOP):
        options = webdriver.FirefoxOptions()
        options.binary_location = program
        options.add_argument("-headless")
        options.set_preference("ui.prefersReducedMotion", 1)
        service = webdriver.FirefoxService(str(geckodriver))
        driver = drivers.enter_context(webdriver.Firefox(options, service))
        frame = driver.execute_script("return outerHeight - innerHeight")
        driver.set_window_size(size[0], size[1] + frame)
        foxes.append(Fox(driver, site.url))
        return foxes[-1]

    with ExitStack() as drivers:
        yield arrive
        assert [each.driver.execute_script("return errors") for each in foxes] == [[]] * len(foxes)


@pytest.mark.parametrize(
    ("game", "size"), [("nuts", LAPTOP), ("squirrels", SIDEWAYS), ("truffles", LAPTOP)]
)
def test_a_game_is_played_to_its_end_and_replayed(fox, game, size):
    solo = fox(size)
    solo.visit(f"new/{game}")
    for name in ("2", "Easy", "Play against bots"):
        solo.press(name)
    solo.until(lambda: solo.all(TARGETS))
    assert solo.out_of_sight(f"{TARGETS}, .prompt") == []
    solo.play_out()
    solo.sees("The record holds")
    solo.press("Review")
    assert solo.until(lambda: solo.all(".replay .board"))


def test_two_players_meet_talk_resign_and_are_rated(fox):
    host, guest = fox(), fox()
    for person, handle in ((host, "Vixen"), (guest, "Reynard")):
        person.visit("you")
        person.type("[name=handle]", handle + Keys.ENTER)
        person.sees(f"You are {handle}")
    guest.visit("")
    host.visit("new/truffles")
    host.press("2")
    host.until(lambda: host.all("[name=rated]"))[0].click()
    host.type("[name=invite]", "Reynard")
    host.press("Invite friends")
    guest.sees("Vixen invites you")
    guest.press("Answer")
    guest.press("Sit here")
    guest.type(".chat input", "<b>Glück</b>" + Keys.ENTER)
    host.sees("<b>Glück</b>")
    host.press("Start the game")
    guest.press("Table…")
    guest.press("Resign")
    guest.press("Resign", "//dialog[.//*[.='Not now']]")
    host.sees("Your rating is")
    host.visit("leaders/truffles")
    assert "Vixen" in host.until(lambda: host.all("tr.own"))[0].text
