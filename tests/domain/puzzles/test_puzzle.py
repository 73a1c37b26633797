"""Showing a stored puzzle, and judging an answer."""

import random

import msgspec
import pytest

from drey.domain.games.truffles.moves import GoAgain
from drey.domain.puzzles.puzzle import Answer, Puzzle, Setting, as_json, judged, shown
from drey.domain.record.facts import MoveMade
from drey.domain.record.secret import Secret
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.domain.table.local import LocalTable
from drey.domain.table.opening import options_from
from drey.domain.terms import HOST
from tests.conformance.setups import Setup, every_game, random_play, setups_of


def private_game(setup, plies):
    """A table with an id, names and chat to give away, and a copy of it at an earlier ply."""
    options = options_from(setup.game, setup.options)
    terms = commands.Create(
        table="unlisted-id", game=setup.game, seats=setup.seats, options=options
    )
    local = LocalTable(terms, Secret(bytes(range(32))), now=1_700_000_000_000)
    for seat in range(setup.seats):
        local.submit(commands.Join(f"Private {seat}"))
    local.submit(commands.Start(HOST))
    local.submit(commands.Chat(local.holder(0), "private talk"))
    for table in random_play(local, random.Random(1)):
        if table.ply <= plies and not table.is_over:
            earlier = local.copy()
        if table.ply == plies + 10:
            break
    return local, earlier


def puzzle_of(local, earlier):
    right = [as_json(move) for move in earlier.legal_moves()[:2]]
    setting = Setting.of(local.events, earlier.table.ply)
    return Puzzle.at(setting, Answer(right, right[:1], "The hidden reason.", "memory", 0.5))


def moves_in(events):
    return [(e.data.seat, e.data.move) for e in events if isinstance(e.data, MoveMade)]


@every_game
def test_a_puzzle_shows_what_the_seat_saw_and_nothing_of_its_table_or_answer(game):
    for setup in setups_of(game)[::3]:
        local, earlier = private_game(setup, 30)
        stored = msgspec.json.encode(puzzle_of(local, earlier))
        puzzle, seat = msgspec.json.decode(stored, type=Puzzle), earlier.table.to_move
        seen, was = shown(puzzle, text=True), earlier.view(seat)
        assert (seen.id, seen.game) == (puzzle_of(local, earlier).id, game)
        assert (seen.view.you, seen.view.state) == (seat, was.state)
        assert seen.view.legal_moves == was.legal_moves
        assert moves_in(seen.events) == moves_in(earlier.seen_by(seat))
        assert all(event.text for event in seen.events)
        sent = msgspec.json.encode(seen).decode()
        secrets = "unlisted-id", "rivate", "hidden reason", '"order"', "1700000", was.commitment
        assert not [secret for secret in secrets if secret in sent]
        assert not [event for event in local.events if event.hash in sent]


def test_any_accepted_move_solves_it_and_an_illegal_one_is_refused():
    local, earlier = private_game(Setup("truffles", 2, 0), 2)
    puzzle, legal = puzzle_of(local, earlier), earlier.legal_moves()
    answers = [judged(puzzle, move) for move in legal]
    assert [answer.solved for answer in answers] == [True, True, False, False, False]
    assert {(answer.best, answer.reason) for answer in answers} == {
        (legal[0], puzzle.answer.reason)
    }
    with pytest.raises(Refusal) as refused:
        judged(puzzle, GoAgain())
    assert refused.value.cause == Cause.ILLEGAL_MOVE
