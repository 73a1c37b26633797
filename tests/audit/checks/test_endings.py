"""Each way in which a table ends early is sound when honest, and named when forged."""

import pytest

from drey.audit import verify
from drey.domain.record.facts import Identity
from drey.domain.record.secret import Secret
from drey.domain.table import commands
from drey.domain.table.local import LocalTable
from tests.audit.forging import first, found, inserted, parsed, resealed
from tests.audit.tables import DAWN, EVERY_GAME, KEY, play_out, play_until

ANN, BO, CY = (commands.Join(n, player=Identity(n, "person")) for n in ("ann", "bo", "cy"))


def table(game, *company, seats=None, **terms):
    create = commands.Create(
        table="t", game=game, seats=seats or len(company), company=company, start="now", **terms
    )
    local = LocalTable(create, Secret.from_seed(1), KEY, DAWN)
    return play_until(local, lambda table: table.ply >= 4 and table.bot_to_move is None)


def after(local, seconds, command):
    local.now += seconds * 1000
    local.submit(command)
    return local


def resigned(game):
    local = table(game, ANN, BO)
    return after(local, 1, commands.Resign(local.holder(0)))


def resigned_among_three(game):
    local = table(game, ANN, BO, CY)
    return play_out(after(local, 1, commands.Resign(local.holder(0))))


def left_a_rated_game(game):
    local = table(game, ANN, seats=3, rated=True)
    return after(local, 1, commands.Leave(local.holder(0)))


def lost_on_time(game):
    return after(table(game, ANN, BO, rated=True, turn_seconds=60), 60, commands.TimeOut())


def stayed_away(game):
    return after(table(game, ANN, seats=2, rated=True), 900, commands.Expire(900))


def outwaited_a_called_clock(game):
    local = table(game, ANN, BO)
    other = local.holder(1 - local.table.to_move)
    after(after(local, 1, commands.CallClock(other, 30)), 30, commands.TimeOut())
    return after(local, 1, commands.Abandon(other))


def thought_again(game):
    local = table(game, ANN, BO)
    ann, bo = local.holder(0), local.holder(1)
    for command in (commands.Abandon(ann), commands.PlayOn(ann), commands.Abandon(bo)):
        local.submit(command)
    return after(local, 1, commands.Abandon(ann))


def ended_by_the_operator(game):
    return after(table(game, ANN, seats=2, rated=True), 1, commands.EndByOperator())


@pytest.mark.parametrize(
    ("story", "ending"),
    [
        (resigned, "resigned"),
        (resigned_among_three, "played_out"),
        (left_a_rated_game, "resigned"),
        (lost_on_time, "resigned"),
        (stayed_away, "resigned"),
        (outwaited_a_called_clock, "agreed"),
        (thought_again, "agreed"),
        (ended_by_the_operator, "operator"),
    ],
)
@pytest.mark.parametrize("game", EVERY_GAME)
def test_an_honest_ending_is_sound(game, story, ending):
    local = story(game)
    assert local.table.ending.reason == ending
    assert verify(local.history(), keys=[KEY.public_key]).verdict == "sound"


def test_the_operators_ending_is_warned_of_and_can_give_nobody_a_win():
    local = ended_by_the_operator("truffles")
    assert any("operator ended" in warning for warning in verify(local.history()).warnings)
    events = parsed(local)
    events[-1]["data"].update(status="finished", result={"winners": [1], "scores": [0, 0]})
    assert verify(resealed(events)).verdict == "failed"


def removed(events, kind):
    event = first(events, kind)
    events.remove(event)
    return event["version"]


def hastened(events, kind):
    """By one millisecond, with all that follows."""
    version = first(events, kind)["version"]
    for event in events[version - 1 :]:
        event["at"] -= 1
    return version


def a_win_for_whoever_resigned(events):
    events[-1]["data"]["result"]["winners"] = [0]
    return len(events)


def a_resignation_that_nobody_made(events):
    return removed(events, "seat_resigned")


def a_resignation_called_an_abandonment(events):
    events[-1]["data"].update(status="abandoned", reason="agreed", result=None)
    return len(events)


def a_return_after_resigning(events):
    return inserted(
        events, events[first(events, "seat_resigned")["version"]], "seat_taken_back", seat=0
    )


def a_bot_that_minds_a_rated_seat(events):
    event = first(events, "seat_resigned")
    event["type"] = "seat_handed_over"
    return event["version"]


def a_loss_on_time_with_no_timeout(events):
    return removed(events, "turn_timed_out")


def an_early_timeout(events):
    return hastened(events, "turn_timed_out")


def an_early_forfeit(events):
    return hastened(events, "seat_resigned")


def a_timeout_with_no_clock_called(events):
    return removed(events, "clock_called")


def a_clock_too_short_to_call(events):
    event = first(events, "clock_called")
    event["data"]["seconds"] = 1
    return event["version"]


def an_ending_on_a_withdrawn_wish(events):
    del events[-2]
    return len(events)


@pytest.mark.parametrize(
    ("story", "forge", "kind"),
    [
        (resigned, a_win_for_whoever_resigned, "result"),
        (resigned_among_three, a_win_for_whoever_resigned, "result"),
        (resigned, a_resignation_that_nobody_made, "result"),
        (resigned, a_resignation_called_an_abandonment, "result"),
        (resigned_among_three, a_return_after_resigning, "rule"),
        (left_a_rated_game, a_bot_that_minds_a_rated_seat, "rule"),
        (lost_on_time, a_loss_on_time_with_no_timeout, "timeout"),
        (lost_on_time, an_early_timeout, "timeout"),
        (stayed_away, an_early_forfeit, "timeout"),
        (outwaited_a_called_clock, an_early_timeout, "timeout"),
        (outwaited_a_called_clock, a_timeout_with_no_clock_called, "timeout"),
        (outwaited_a_called_clock, a_clock_too_short_to_call, "rule"),
        (thought_again, an_ending_on_a_withdrawn_wish, "result"),
    ],
)
def test_a_forged_ending_is_named_at_its_version(story, forge, kind):
    local = story("truffles")
    events = parsed(local)
    version = forge(events)
    report = verify(resealed(events, local.secret), keys=[KEY.public_key])
    assert found(report) == ("failed", version, kind)
