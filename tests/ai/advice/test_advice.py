"""Hints and reviews."""

from itertools import pairwise

import msgspec
import pytest
from msgspec.structs import replace

from drey.ai.advice import appraisal
from drey.ai.advice import review as reviewing
from drey.ai.advice.review import review
from drey.ai.catalog import levels_of
from drey.domain.advice import Hints, Review
from drey.domain.games.truffles.moves import GoAgain, LiftPile, SwapPiles, TakeTruffle
from drey.domain.record.facts import MoveMade
from drey.domain.table.commands import Abandon, Resign
from drey.kit.arena import play_out
from tests.ai.advice.sloppy import last_reviewed, sloppy_game, sloppy_review
from tests.ai.games.squirrels.test_sensible_play import one_dig_from_surviving
from tests.ai.games.truffles.stories import winning_chances
from tests.ai.seats import bot_at, capped, greedy_game, moments, ranked_moves, seed
from tests.conformance.setups import Setup, every_game, setups_of
from tests.conformance.twins import Original, snapshot
from tests.domain.games.squirrels.parks import dig, step

pytestmark = pytest.mark.usefixtures("quick_masters")


@every_game
def test_hints_rank_every_legal_move_once_best_first(game):
    for local in moments(setups_of(game)[0], 6):
        hints = ranked_moves(bot_at(local), seed())
        values = [hint.value for hint in hints]
        assert sorted((hint.move for hint in hints), key=repr) == sorted(
            local.legal_moves(), key=repr
        )
        assert values == sorted(values, reverse=True)
        assert 0 <= values[-1] <= values[0] <= 1


@every_game
def test_twin_tables_get_the_same_hints(game):
    twins = Original(setups_of(game)[0], "hints", most_plies=4)
    one, other, _ = next(
        pair for _ in range(50) for pair in twins.twins(0) if pair.one.table.to_move in pair.viewers
    )
    assert ranked_moves(bot_at(one), seed()) == ranked_moves(bot_at(other), seed())


def advice_at(local):
    seat = local.table.to_move
    return ranked_moves(bot_at(local), seed()), review(local.seen_by(seat), seat)


def test_advice_on_a_slow_build_thinks_less_than_a_master(monkeypatch):
    local, plans = moments(setups_of("truffles")[0], 2)[1], levels_of("truffles").plans
    modest = advice_at(local)
    monkeypatch.setitem(plans, "master", replace(plans["master"], simulations=2000))
    monkeypatch.setattr(appraisal, "IS_COMPILED", False)
    assert advice_at(local) == modest
    monkeypatch.setattr(appraisal, "IS_COMPILED", True)
    assert all(full != cut for full, cut in zip(advice_at(local), modest, strict=True))


def test_advice_serves_the_asker_and_not_a_masters_rivalry(monkeypatch):
    local, plans = moments(setups_of("squirrels")[0], 2)[1], levels_of("squirrels").plans
    shipped = advice_at(local)
    monkeypatch.setitem(plans, "master", replace(plans["master"], rivalry=0.9))
    assert advice_at(local) == shipped


def test_merged_moves_are_all_listed_and_share_a_value():
    clever = greedy_game(Setup("truffles", 2, 2))
    local = next(at for at in clever if any(isinstance(m, SwapPiles) for m in at.legal_moves()))
    hints = ranked_moves(bot_at(local), seed())
    assert len(hints) == 11
    assert len({hint.value for hint in hints}) == 1


def test_the_first_hint_is_the_win():
    for local, winning in winning_chances():
        first = ranked_moves(bot_at(local), seed())[0]
        assert first.move in winning
        assert first.value > 0.9


@every_game
def test_a_review_lists_a_seats_own_choices_beside_a_legal_best(game):
    plies = Original(setups_of(game)[0], "review", most_plies=24).plies
    moves = review(plies[-1].seen_by(1), 1).moves
    assert len(moves) > 3
    for reviewed in moves:
        made, legal = plies[-1].events[reviewed.version - 1].data, plies[reviewed.ply].legal_moves()
        assert (made.seat, made.ply, made.move) == (1, reviewed.ply, reviewed.played.move)
        assert len(legal) > 1
        assert reviewed.best.move in legal
        assert 0 <= reviewed.cost == pytest.approx(reviewed.best.value - reviewed.played.value)


def test_a_review_marks_a_win_that_was_thrown_away_and_names_the_better_move():
    marked = 0
    for start, winning in winning_chances():
        local = snapshot(start)
        seat, ply = local.table.to_move, local.table.ply
        worst = ranked_moves(bot_at(local), seed())[-1]
        if worst.value > 0.5:
            continue
        assert isinstance(worst.move, LiftPile | GoAgain)
        local.play(worst.move)
        play_out(local, ["greedy"] * 3)
        blunder = next(move for move in review(local.seen_by(seat), seat).moves if move.ply == ply)
        assert blunder.costly
        assert blunder.best.move in winning
        assert "would complete your set" in blunder.reason
        marked += 1
    assert marked


@every_game
def test_noise_marks_hardly_any_of_a_masters_own_moves(game):
    local = setups_of(game)[0].start("reviewed")
    play_out(local, [capped(levels_of(game).plans["master"], 500), "greedy"])
    moves = review(local.seen_by(0), 0).moves
    assert sum(move.costly for move in moves) <= len(moves) // 15


def test_only_the_last_moves_of_a_very_long_game_are_reviewed(monkeypatch):
    monkeypatch.setattr(reviewing, "MOST_MOVES", 3)
    end = greedy_game(setups_of("truffles")[0])[-1]
    plies = [e.data.ply for e in end.events if isinstance(e.data, MoveMade) and e.data.seat == 0]
    assert [move.ply for move in review(end.seen_by(0), 0).moves] == plies[-3:]


def test_a_game_that_was_abandoned_before_a_move_has_an_empty_review():
    local = setups_of("truffles")[0].start("abandoned")
    for seat in (0, 1):
        local.submit(Abandon(local.holder(seat)))
    assert review(local.seen_by(0), 0) == Review(0, [], None)


@pytest.mark.parametrize(("game", "steps"), [("squirrels", "step bury"), ("nuts", "play_nut_card")])
def test_a_step_is_worth_the_best_that_can_follow_it(game, steps):
    pairs = [
        (move.played.value, after.best.value)
        for number in range(3)
        for move, after in pairwise(sloppy_review(game, number).moves)
        if after.ply == move.ply + 1 and move.played.move.__struct_config__.tag in steps.split()
    ]
    assert len(pairs) > 3
    assert all(step == best for step, best in pairs)


def test_a_false_step_that_can_be_taken_back_costs_nothing_and_the_plainest_way_comes_first():
    hints = ranked_moves(one_dig_from_surviving(0).bots[0], seed())
    assert hints[0].move == dig(1, 1)
    away = next(hint for hint in hints if hint.move == step(2, 2))
    assert (away.value, away.sure_win, away.as_good) == (1.0, True, True)


def test_a_truffle_that_completes_a_set_is_a_sure_win_though_it_may_be_shared():
    for local, [lift] in winning_chances():
        local = snapshot(local)
        local.play(lift)
        while not (takes := [m for m in local.legal_moves() if isinstance(m, TakeTruffle)]):
            local.play(ranked_moves(bot_at(local), seed())[0].move)
        [move] = last_reviewed(local, takes[0])
        assert move.played.sure_win


def test_mistakes_are_still_taught_when_the_game_is_as_good_as_lost():
    moves = (move for number in range(12) for move in sloppy_review("truffles", number).moves)
    lesson = next(move for move in moves if move.best.value < 0.08 and move.theme)
    assert lesson.reason
    assert lesson.best.move != lesson.played.move


@every_game
def test_a_summary_accounts_for_the_result(game):
    for number in range(3):
        reviewed, end = sloppy_review(game, number), sloppy_game(game, number)[-1].table.ending
        summary = reviewed.summary
        parts = summary.start + summary.skill + summary.luck + summary.rivals
        assert parts == pytest.approx(summary.result)
        assert (summary.result > 0) == (0 in end.result.winners)
        assert summary.decisions == len(reviewed.moves)
        assert sum(theme.moves for theme in summary.themes) == sum(
            move.theme is not None for move in reviewed.moves
        )
        assert 0 < summary.accuracy < 1
        assert f"{summary.accuracy:.0%} accuracy" in summary.text


def test_a_game_of_nuts_that_is_lost_by_good_play_is_put_down_to_the_cards():
    games = (greedy_game(Setup("nuts", 2, 0), number)[-1] for number in range(40))
    end = next(end for end in games if min(end.table.ending.result.scores) <= 4)
    seat = 1 - end.table.ending.result.winners[0]
    summary = review(end.seen_by(seat), seat).summary
    assert summary.luck < -0.25 < summary.skill
    assert f"The luck of the cards cost you {round(-100 * summary.luck)} points." in summary.text


def test_resigning_is_not_bad_luck():
    local = snapshot(sloppy_game("truffles")[8])
    before = review(local.seen_by(0), 0).summary
    local.submit(Resign(local.holder(0)))
    assert review(local.seen_by(0), 0).summary == before


def test_answers_that_the_last_release_kept_can_still_be_read():
    ranked = b'{"move": {"type": "go_again"}, "value": 0.5}'
    move = b'{"ply": 1, "version": 9, "played": %b, "best": %b, "cost": 0.0, "costly": false}'
    kept = b'{"seat": 0, "moves": [%b]}' % (move % (ranked, ranked))
    reviewed = msgspec.json.decode(kept, type=Review[GoAgain])
    assert (reviewed.summary, reviewed.moves[0].theme) == (None, None)
    hints = msgspec.json.decode(b'{"ply": 1, "moves": [%b]}' % ranked, type=Hints[GoAgain])
    assert (hints.moves[0].value, hints.moves[0].reason) == (0.5, None)
