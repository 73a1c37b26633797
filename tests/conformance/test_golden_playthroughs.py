from tests.conformance.playthrough import GOLDEN, moves_in, start, written
from tests.conformance.setups import every_game


@every_game
def test_the_golden_moves_still_give_the_golden_playthrough(game):
    golden = (GOLDEN / f"{game}.txt").read_text("utf-8")
    local = start(game)
    assert written(local, moves_in(golden, game)).splitlines() == golden.splitlines()
    assert local.table.is_over
