"""Each check passes sound games, and catches a game that is made to fail it."""

import inspect
import random
import subprocess

import pytest

import drey
from drey import Move, Rules
from drey.kit.conformance.checks import CHECKS
from drey.kit.conformance.suite import first_failure
from tests.domain.games.kit.jumble import Jumble
from tests.outside_games import EXAMPLES, catalog, every_example
from tests.server import DREY
from tests.source import ROOT
from tests.waiting import PATIENCE

__all__ = ["catalog"]


@every_example
def test_the_examples_hold(game):
    assert first_failure(game, 2) is None


def test_a_game_that_does_all_that_the_kit_can_holds():
    assert first_failure(drey.add_game(Jumble), 4) is None


@pytest.mark.slow
def test_they_hold_in_many_games():
    games = [*EXAMPLES, drey.add_game(Jumble)]
    assert [first_failure(game, 300) for game in games] == [None] * 4


class Step(Move):
    far: bool


class Walk(Rules):
    moves = (Step,)

    def setup(self):
        self.deck = self.new_pile("deck", range(9))
        self.deck.shuffle()
        self.steps = self.far = 0

    def legal_moves(self, seat):
        return [Step(far=False), Step(far=True)]

    def play(self, seat, move):
        self.steps += 1
        self.far += move.far
        self.go_wrong()
        if self.steps == 8:
            self.end()

    def go_wrong(self):
        pass


class Raises(Walk):
    def go_wrong(self):
        self.share = 1 // (2 - self.far)  # Here.


class Endless(Walk):
    def play(self, seat, move):  # Here.
        pass


class Loses(Walk):
    def play(self, seat, move):  # Here.
        self.deck._pieces.pop()


class Gambles(Walk):
    def go_wrong(self):
        self.luck = random.random()  # Here.


class Counts(Walk):
    def legal_moves(self, seat):  # Here.
        self.far += 1
        return super().legal_moves(seat)


class Leaks(Walk):
    def go_wrong(self):
        self.top = self.deck._pieces[-1][0]  # Here.


class Mumble(Move):
    far: bool

    def words(self):  # Here.
        return "mumble"


class Mumbles(Walk):
    moves = (Mumble,)

    def legal_moves(self, seat):
        return [Mumble(far=False), Mumble(far=True)]


class Forgets(Walk):
    def play(self, seat, move):  # Here.
        self.is_at_a_table = hasattr(self._tabletop.dealer, "facts")
        super().play(seat, move)


class Misadvises(Walk):
    def greedy(self, seat, moves):
        return moves[self.deck[0] % 2]  # Here.


FLAWED = [
    (Raises, "runs", 2),
    (Endless, "ends", 5000),
    (Loses, "conserves its components", 1),
    (Gambles, "is repeatable", 1),
    (Counts, "is repeatable", 0),
    (Leaks, "leaks nothing", 1),
    (Mumbles, "has words for all", 0),
    (Forgets, "gives its bots worlds that fit", 1),
    (Misadvises, "lets its bots play", 0),
]


@pytest.mark.parametrize(("rules", "check", "moves"), FLAWED)
def test_a_flaw_comes_with_the_authors_line_and_the_shortest_game(rules, check, moves, monkeypatch):
    monkeypatch.setattr("drey.kit.conformance.suite._SHORTER_TRIES", 20)
    failure = first_failure(drey.add_game(rules), 5)
    lines, first = inspect.getsourcelines(Mumble if rules is Mumbles else rules)
    [line] = [number for number, text in enumerate(lines, first) if "# Here." in text]
    assert (failure.flaw.check, failure.flaw.line) == (check, f"test_suite.py, line {line}")
    assert len(failure.moves) == moves


def test_every_check_is_shown_to_fail():
    assert {check for _, check, _ in FLAWED} == set(CHECKS)


def checked(folder, old, new):
    text = (ROOT / "examples/games/kuhn.py").read_text("utf-8")
    assert old in text
    (folder / "mine.py").write_text(text.replace(old, new), "utf-8")
    command = [*DREY, "check-game", "mine.py:Kuhn", "--games", "1"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 1, done.stdout + done.stderr
    return done.stdout.splitlines()


def test_the_command_tells_the_game_that_fails(tmp_path):
    said = checked(tmp_path, ".show()[0]", "[0]")
    assert said[0] == 'Kuhn poker fails the check that it "runs".'
    assert said[1].startswith("mine.py, line 50: seat ")
    assert said[3].startswith("The shortest game found has 2 moves")
    assert " gets " in said[4]


def test_the_order_of_a_set_is_found_in_another_process(tmp_path):
    said = checked(tmp_path, '"take the pot"', '" ".join(set("abcdefghijklmnop"))')
    assert "another process plays it differently" in said[1]


@pytest.mark.slow
def test_a_loop_that_never_ends_is_stopped_at_its_line(tmp_path):
    said = checked(tmp_path, "self.hands = self.new_hands()", "while True: self.hands = 0")
    assert said[1] == "mine.py, line 29: `setup` ran for 2 s without returning"
