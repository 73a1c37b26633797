import pytest

from tests.source import copy_of_source, replace_once, run_from_source

PLANTED = {
    "a leak in the events": (
        ("facts.py", "sees = viewer == self.seat or not self.face_down", "sees = True"),
        ("test_twin_tables.py", "the events leak"),
    ),
    "a leak in the view": (
        ("game.py", "shown or seat == viewer", "True"),
        ("test_twin_tables.py", "the view leaks"),
    ),
    "a leak in a refusal": (
        ("game.py", "_ASKED[position.phase]", "f'{_ASKED[position.phase]} {position.tile(0, 0)}'"),
        ("test_twin_tables.py", "a refusal leaks"),
    ),
    "a truffle that is taken and also stays": (
        ("rules.py", "self.roots[_root_place(oak, place)] = self.tile(oak, top)", "pass"),
        ("test_random_play.py", "components are not conserved"),
    ),
    "pigs that run a space too far": (
        ("board.py", "while steps > 0:", "while steps >= 0:"),
        ("test_golden_playthroughs.py", "test_the_golden_moves_still_give"),
    ),
}


@pytest.mark.parametrize("fault", PLANTED)
def test_a_planted_fault_is_caught(fault, tmp_path):
    (source, old, new), (check, complaint) = PLANTED[fault]
    root = copy_of_source(tmp_path)
    replace_once(root / "domain/games/truffles" / source, old, new)
    done = run_from_source(root, "pytest", f"tests/conformance/{check}", "-x", "-k", "truffles")
    assert done.returncode == pytest.ExitCode.TESTS_FAILED, done.stdout + done.stderr
    assert complaint in done.stdout.partition("short test summary")[2] or any(
        line.startswith("E ") and complaint in line for line in done.stdout.splitlines()
    )
