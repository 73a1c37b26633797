from drey.domain.catalog import GAMES
from tests.conformance.invariants import check_random_game
from tests.conformance.setups import every_game, every_setup, setups_of


@every_setup
def test_random_play_holds_every_invariant(setup):
    for index in range(2):
        check_random_game(setup, f"{setup} {index}", scrutiny=0.03)


@every_game
def test_the_suite_tries_every_option(game):
    tried = {name for setup in setups_of(game) for name in setup.options}
    assert tried == set(GAMES[game].options_type.__struct_fields__)
