"""What holds through any game. `python -m tests.conformance.invariants GAMES` is a long run."""

import random
import statistics
import sys
from collections import defaultdict

import pytest
from msgspec.structs import astuple

from drey.domain.catalog import GAMES
from drey.domain.record.codec import decode_events
from drey.domain.refusals import Cause, Refusal
from drey.domain.table.commands import MakeMove
from drey.domain.table.decide import decide
from drey.domain.table.draft import Context
from drey.domain.table.evolve import fold
from drey.domain.table.views import view_of
from tests.conformance.setups import moves_of, random_play, setups_of

MOST_PLIES = 50_000


def attempt(local, seat, move):
    """Decides a move without making it."""
    command = MakeMove(local.holder(seat), local.table.ply, move)
    return decide(local.table, command, Context(0, local.secret, local.signer))


def check_random_game(setup, seed, scrutiny):
    """Plays one game. `scrutiny` is the share of plies at which other moves are tried too."""
    rng = random.Random(seed)
    local = setup.start(seed)
    box = setup.oracle.components(local.table.position)
    for table in random_play(local, rng):
        assert setup.oracle.components(table.position) == box, "components are not conserved"
        assert table.ply < MOST_PLIES, "the game does not end"
        if not table.is_over:
            assert len(table.position.legal_moves()) > 0, "nobody can move"
            if rng.random() < scrutiny:
                _check_other_moves(setup, local, rng)
    _check_ending(setup, local)
    return local


def _check_other_moves(setup, local, rng):
    seat, legal = local.table.to_move, local.legal_moves()
    assert len(set(legal)) == len(legal), "a move is listed twice"
    before = [local.view(viewer) for viewer in setup.viewers]
    for move in legal:
        assert attempt(local, seat, move).table.ply == local.table.ply + 1
    known, listed = moves_of(setup.game), [_unordered(move) for move in legal]
    for move in rng.sample(known, min(len(known), 25)):
        if _unordered(move) not in listed:
            with pytest.raises(Refusal) as refused:
                attempt(local, seat, move)
            assert refused.value.cause == Cause.ILLEGAL_MOVE
            assert len(refused.value.detail.split()) >= 3, "the refusal names no rule"
    with pytest.raises(Refusal) as refused:
        attempt(local, (seat + 1) % setup.seats, legal[0])
    assert refused.value.cause == Cause.NOT_YOUR_TURN
    assert [local.view(viewer) for viewer in setup.viewers] == before, "a copy shares its state"
    assert [view.you for view in before if view.legal_moves] == [seat]


def _unordered(move):
    """Two cards put down together are the same move in either order."""
    return type(move), [sorted(v) if isinstance(v, tuple | list) else v for v in astuple(move)]


def _check_ending(setup, local):
    result = local.table.ending.result
    assert len(result.scores) == setup.seats
    assert set(result.winners) <= set(range(setup.seats))
    events = list(decode_events(local.history().splitlines()))
    assert events == local.events
    folded, live = fold(events), local.table
    assert live.game.secrets(folded.position, live.names) == live.game.secrets(
        live.position, live.names
    )
    for viewer in setup.viewers:
        assert view_of(folded, viewer) == view_of(live, viewer), "the fold is not the live state"


def long_run(games, names):
    for game in names:
        setups, turns = setups_of(game), defaultdict(list)
        for index in range(games):
            setup = setups[index % len(setups)]
            local = check_random_game(setup, f"long run {index}", scrutiny=0.002)
            turns[setup].append(local.table.position.turn)
        print(f"{game}: {games} games hold every invariant. Median turns:", flush=True)
        for setup, counts in turns.items():
            print(f"  {setup}: {statistics.median(counts)}")


if __name__ == "__main__":
    long_run(int(sys.argv[1]), sys.argv[2:] or GAMES)
