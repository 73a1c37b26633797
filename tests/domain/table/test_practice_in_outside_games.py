from drey.audit import verify
from drey.domain.catalog import GAMES
from drey.domain.table import commands
from drey.domain.table.local import LocalTable
from drey.domain.terms import HOST
from tests.domain.table.test_practice import game_seen, practised
from tests.outside_games import catalog, every_example  # noqa: F401


@every_example
def test_a_game_from_outside_is_dealt_again_behind_what_the_seat_saw(game):
    old = LocalTable.started(game, GAMES[game].min_seats, seed=1)
    for _ in range(2):
        old.play(old.legal_moves()[0])
    for seat in range(len(old.table.seats)):
        if not old.table.is_over:
            old.submit(commands.Abandon(old.holder(seat)))
    seat, hidden = old.table.movers[1], set()
    for seed in range(5):
        local = practised(old, 1, seed)
        assert game_seen(local, seat, 1) == game_seen(old, seat, 1)
        hidden.add(tuple(local.table.game.secrets(local.table.position, "ABCDEFG")))
    assert len(hidden) > 1
    local.submit(commands.Resign(HOST))
    assert verify(local.history()).verdict == "sound"
