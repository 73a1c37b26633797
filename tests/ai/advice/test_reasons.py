"""A reason is about the better move, and rests on what the seat knew."""

from itertools import permutations

import pytest

from drey.ai.advice.appraisal import Appraisal
from drey.ai.advice.hints import ranking
from drey.ai.advice.review import review
from drey.ai.advice.verdicts import judge
from drey.ai.search.proof import LOSS, WIN
from drey.domain.games.nuts.moves import Discard, HideNut, LaySpot, PlayNutCard, PlayWeather
from drey.domain.games.squirrels.rules import BURYING
from drey.domain.games.truffles.moves import LiftPile
from tests.ai.advice.sloppy import last_reviewed, sloppy_game, sloppy_review
from tests.ai.advice.witness import check_facts, check_subject
from tests.ai.games.squirrels.test_sensible_play import larder, one_dig_from_surviving
from tests.ai.games.truffles.test_solver import endings, proved
from tests.ai.seats import bot_at, dice, greedy_game, moments, seed
from tests.conformance.setups import Setup, every_game, setups_of
from tests.domain.games.nuts.scenes import dealt, played
from tests.domain.games.squirrels.parks import END_TURN, bury, dig, step

pytestmark = pytest.mark.usefixtures("quick_masters")


def in_the_park(scene, *moves):
    """The best line at the first of these moves, and why it beats the best through that move."""
    appraisal = Appraisal(scene.bots[scene.park.to_move], dice())
    verdict = judge(appraisal, tuple(map(scene.game.code_of, moves)), 300).verdicts[0]
    line = [scene.game.move_of(move) for move in verdict.best.line.moves]
    return line, appraisal.reason(verdict.best.line, verdict.played.line)


@every_game
def test_each_costly_move_has_a_reason_that_fits_the_seats_events_and_the_better_move(game):
    claims = 0
    for number in range(3):
        for move in sloppy_review(game, number).moves:
            if move.costly:
                local = sloppy_game(game, number)[move.ply]
                assert move.theme
                assert move.line[0] == move.best.move
                check_subject(local, move.reason, move.best.move)
                claims += check_facts(local, move.reason, move.line)
    assert claims >= 3


@every_game
def test_whatever_can_be_said_of_two_lines_is_true_and_the_same_in_every_world(game):
    told, claims = set(), 0
    for local in sloppy_game(game, 1)[:-1:3]:
        appraisal = Appraisal(bot_at(local), dice())
        worlds = [appraisal.trials.worlds.sample(dice(n)) for n in range(3)]
        moves = list(dict.fromkeys(appraisal.stand_ins().values()))[:5]
        lines = [appraisal.lines((), [move])[0].moves for move in moves]
        for better, worse in permutations(lines, 2):
            reasons = list(appraisal.coach.reasons(worlds, better, worse))
            assert reasons == list(appraisal.coach.reasons(worlds[::-1], better, worse))
            line = [local.table.game.move_of(move) for move in better]
            for reason in reasons:
                check_subject(local, reason.text, line[0])
                claims += check_facts(local, reason.text, line)
                told.add(reason.theme)
    assert len(told) >= 5
    assert claims > 100


@every_game
def test_the_first_hint_says_why_or_that_others_are_as_good(game):
    for local in moments(setups_of(game)[0], 8):
        first, *others = ranking(bot_at(local), seed())
        assert first.as_good
        assert not any(hint.reason for hint in others)
        assert ("as good" in first.reason) == any(hint.as_good for hint in others)
        if first.theme:
            check_subject(local, first.reason, first.move)
            check_facts(local, first.reason)


def test_a_cache_that_was_passed_over_is_named_with_its_cell():
    scene = one_dig_from_surviving(0)
    scene.play(step(2, 0))
    line, reason = in_the_park(scene, dig(1, 0))
    assert line[-1] == dig(1, 1)
    assert reason.text.endswith(
        "digging at B2, would turn up your Walnut at B2, which is enough to survive on. "
        "Digging at A2 gambles on A2, where nobody has dug."
    )


def test_holding_a_treat_back_is_a_plain_mistake_only_with_the_last_action_of_fall():
    def is_plain():
        coach = Appraisal(scene.bots[0], dice()).coach
        good, poor = ((scene.game.code_of(bury(c)), end) for c in ("Hazelnut", "Acorn"))
        return next(coach.reasons(scene.samples(0, 1), good, poor)).is_plain

    scene = larder(0)
    end = scene.game.code_of(END_TURN)
    scene.pass_until("fall", 5)
    scene.play(dig(2, 0))
    assert not is_plain()
    scene.play(bury("Rock"), dig(2, 2))
    assert is_plain()


def last_burials():
    """Tables at which a seat with an Acorn and a Hazelnut has its last card of fall to bury."""
    for number in range(40):
        for local in greedy_game(Setup("squirrels", 2, 0), number)[:-1]:
            park = local.table.position
            is_last = park.phase == BURYING and park.round == 5 and park.actions_left == 0
            if is_last and {bury("Acorn"), bury("Hazelnut")} <= set(local.legal_moves()):
                yield local


def test_a_review_marks_an_acorn_that_is_buried_last_while_a_hazelnut_is_held(monkeypatch):
    monkeypatch.setattr("drey.ai.advice.review.MOST_MOVES", 1)
    for local, _ in zip(last_burials(), range(3), strict=False):
        [move] = last_reviewed(local, bury("Acorn"))
        assert (move.costly, move.theme) == (True, "gathering")
        assert move.reason.endswith("Burying an Acorn stores 1. Hands are lost when fall ends.")


def test_a_review_tells_of_a_forced_win_that_was_given_away():
    local, outcomes = next(
        (local, outcomes)
        for local, forest in endings()
        if {(WIN, WIN), (LOSS, LOSS)} <= set((outcomes := proved(forest)).values())
    )
    [move] = last_reviewed(local, local.table.game.move_of(min(outcomes, key=outcomes.get)))
    assert move.costly
    assert move.cost > 0.9
    assert (move.best.sure_win, move.played.sure_win) == (True, False)
    assert move.reason.endswith("With the better move you can force a win.")


def test_a_tile_that_is_known_only_by_elimination_is_said_to_be():
    for number in range(40):
        for local in greedy_game(Setup("truffles", 3, 0), number)[:-1]:
            bot = bot_at(local)
            if (
                len(shown := bot.knowledge.shown()) == 5
                and local.view(bot.seat).state.phase == "lift"
            ):
                first = ranking(bot, seed())[0]
                if first.theme == "deduction" and first.move not in map(LiftPile, shown):
                    assert "The other five tiles have been seen, so the " in first.reason
                    assert check_facts(local, first.reason)
                    return
    pytest.fail("no game turned on the sixth tile")


def test_a_discard_with_the_win_in_hand_is_told_how_to_win():
    local = dealt("tough bush dog dog guardian second", "hole hole hole baby baby baby", goal=3)
    [move] = last_reviewed(local, Discard("rabid_dog"))
    assert (move.costly, move.theme, move.best.sure_win) == (True, "finishing", True)
    assert move.reason == (
        "Playing your Tough Nut, then playing your Bush, would reach 3 nuts and win this turn. "
        "Discarding your Rabid Dog leaves you with 0."
    )


def test_a_fire_that_was_discarded_is_told_to_be_played_on_the_leaders_bush():
    local = dealt("tough baby bush dog dog second", "fire hairy hairy guardian guardian second")
    played(local, PlayNutCard("tough_nut"), LaySpot("bush"), HideNut(0), HideNut(0))
    played(local, PlayNutCard("baby_nut"), HideNut(0), Discard("rabid_dog"), Discard("fire"))
    [move] = review(local.seen_by(1), 1).moves
    assert (move.costly, move.theme, move.best.move) == (True, "attack", PlayWeather("fire"))
    assert move.reason == (
        "Playing your Fire would cost a rival 4 of their 4 nuts. "
        "Discarding your Fire costs them none."
    )
