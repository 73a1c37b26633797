import random

from drey.domain.refusals import Refusal
from drey.domain.table.evolve import evolve
from drey.domain.words.narrator import Narrator
from tests.conformance.invariants import attempt
from tests.conformance.setups import every_setup, moves_of
from tests.conformance.twins import Original, without_hashes

LEAST_TWINS = 30
MOST_TWINS = 300
MOST_PLIES = 200


def answer_to(local, seat, move):
    try:
        attempt(local, seat, move)
    except Refusal as refusal:
        return refusal.cause, refusal.detail
    return "accepted"


def check_events(twins, after):
    for viewer in twins.viewers:
        one, other = (local.seen_by(viewer, after) for local in (twins.one, twins.other))
        assert without_hashes(one) == without_hashes(other), f"the events leak to {viewer}"


def check_views(one, other, viewers):
    for viewer in viewers:
        seen = [without_hashes(Narrator(table, viewer).view()) for table in (one, other)]
        assert seen[0] == seen[1], f"the view leaks to {viewer}"


def check_views_between(before, twins):
    """Past views can stop between the events of one move."""
    one, other = before.one.table.copy(), before.other.table.copy()
    news = zip(twins.one.events[one.version : -1], twins.other.events[one.version :], strict=False)
    for event, twin_event in news:
        if event.type in ("move_made", "pile_shuffled") and twins.one.table.draws > one.draws:
            check_views(evolve(one, event), evolve(other, twin_event), twins.viewers)


def check_refusals(setup, twins, rng):
    seats = [viewer for viewer in twins.viewers if viewer is not None]
    to_move = twins.one.table.to_move
    for seat in seats and {rng.choice(seats), to_move} & set(seats):
        for move in rng.choices(moves_of(setup.game), k=3 if seat == to_move else 1):
            answers = [answer_to(local, seat, move) for local in (twins.one, twins.other)]
            assert answers[0] == answers[1], f"a refusal leaks to {seat}"


def check_twins(setup, twins, before, rng):
    check_events(twins, 0 if before is None else before.one.table.version)
    check_views(twins.one.table, twins.other.table, twins.viewers)
    check_refusals(setup, twins, rng)
    if before is not None:
        check_views_between(before, twins)


@every_setup
def test_twin_tables_give_a_viewer_the_same_bytes(setup):
    original = Original(setup, str(setup), MOST_PLIES)
    rng = random.Random(str(setup))
    # Twins are aimed at the plies where some viewer has had none.
    waiting = [set(setup.viewers) for _ in original.plies]
    for count in range(MOST_TWINS):
        if count >= LEAST_TWINS and not any(waiting[:-1]):
            break
        aims = [ply for ply, viewers in enumerate(waiting) if viewers]
        aim = rng.choice(aims or range(len(waiting)))
        before = None
        for age, twins in enumerate(original.twins(from_ply=aim)):
            ply = twins.one.table.ply
            # Twins that are soon told apart come nearest to a leak, so all are checked when young.
            fresh = [v for v in twins.viewers if age < 3 or v in waiting[ply]]
            if fresh:
                check_twins(setup, twins._replace(viewers=fresh), before, rng)
                waiting[ply] -= set(fresh)
            elif ply >= aim or not any(waiting):
                break
            before = twins
    assert not any(waiting[:-1]), "some viewer had no twin at some ply before the end"
