import pytest

from drey.store import clock
from drey.store.clock import BELIEVED_AFTER, SteadyClock

NOON = 1_800_000_000_000
HOUR = 3_600_000
STEPS = [31 * 24 * HOUR, -HOUR, 2_000]


class Machine:
    def __init__(self):
        self.uptime, self.error = 0, 0
        self.clock = SteadyClock(
            lambda: (NOON + self.uptime + self.error) * 10**6, lambda: self.uptime * 10**6
        )

    def errors_over(self, millis):
        """How far from the true time each reading is, at one a second."""
        found = []
        for _ in range(millis // 1000):
            found.append(self.clock.now() - NOON - self.uptime)
            self.uptime += 1000
        return found


@pytest.mark.parametrize("step", STEPS)
def test_steps_that_do_not_last_are_never_seen_however_often_they_come(step):
    machine = Machine()
    for machine.error in [step, 0] * 3:
        assert set(machine.errors_over(BELIEVED_AFTER - 1000)) == {0}
    assert machine.clock.steady_since == NOON + 4 * (BELIEVED_AFTER - 1000)


@pytest.mark.parametrize("step", STEPS)
def test_a_step_that_lasts_is_followed_and_logged_once(step, caplog):
    machine = Machine()
    machine.error = step
    assert set(machine.errors_over(BELIEVED_AFTER)) == {0}
    assert machine.clock.is_in_doubt()
    assert set(machine.errors_over(BELIEVED_AFTER)) == {step}
    assert not machine.clock.is_in_doubt()
    assert machine.clock.steady_since == NOON + BELIEVED_AFTER + step
    [line] = caplog.messages
    assert f"stepped by {step // 1000:+} s" in line


@pytest.mark.parametrize(
    ("since", "span", "is_due"),
    [(-999, 1000, False), (-1000, 1000, True), (300, 1000, False), (300, 0, True), (HOUR, 1, True)],
)
def test_work_waits_for_a_clock_that_is_a_little_fast_but_not_for_a_step(
    since, span, is_due, monkeypatch
):
    monkeypatch.setattr(clock, "now", lambda: NOON)
    assert clock.is_due(NOON + since, span) == is_due


def test_a_small_correction_is_followed_at_once():
    machine = Machine()
    machine.error = -300
    assert machine.errors_over(1000) == [-300]
