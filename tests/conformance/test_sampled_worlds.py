import hashlib
import random

from drey.ai.catalog import levels_of
from drey.domain.games.dice import Dice
from drey.domain.record.facts import PlayBegan, TableEnded
from tests.conformance.setups import every_setup, random_play

FORGETFUL = 0.6


@every_setup
def test_sampled_worlds_vary_conserve_components_and_give_the_seat_its_real_view(setup):
    rng = random.Random(str(setup))
    dice = Dice(hashlib.sha256(str(setup).encode()).digest())
    local = setup.start(f"worlds {setup}")
    game, names = local.table.game, local.table.names
    began = next(event for event in local.events if isinstance(event.data, PlayBegan))
    seats = {0, setup.seats - 1}
    minds = {
        seat: levels_of(setup.game).knowledge(game, seat, began.data.first_seat) for seat in seats
    }
    read = began.version
    box = setup.oracle.components(local.table.position)
    varied = set()
    for table in random_play(local, rng):
        for seat, knowledge in minds.items():
            for event in local.seen_by(seat, after=read):
                if not isinstance(event.data, TableEnded):
                    knowledge.observe(event.data)
            if table.is_over or (table.ply > 0 and rng.random() > (seat == table.to_move) + 0.05):
                continue
            worlds = knowledge.worlds(rng.choice([1.0, 1.0, FORGETFUL]), dice)
            samples = [worlds.sample(dice) for _ in range(8 if table.ply == 0 else 2)]
            for world in samples:
                assert setup.oracle.components(world) == box, "a world loses or gains components"
                assert game.state(world, seat) == local.view(seat).state
                if seat == table.to_move:
                    assert game.legal_moves(world) == local.legal_moves()
            if len({tuple(game.secrets(world, names)) for world in samples}) > 1:
                varied.add(seat)
        read = table.version
    assert varied == seats, "every sampled world is the same"
