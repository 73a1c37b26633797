"""Honest histories pass, and the report says what they rest on."""

import random
from contextlib import suppress

import pytest
import rfc8785
from hypothesis import given
from hypothesis import strategies as st

from drey.audit import first_fault, verify
from drey.audit.report import Entropy
from drey.domain.catalog import GAMES
from drey.domain.record import facts
from drey.domain.record.events import canonical
from drey.domain.record.secret import Secret
from drey.domain.refusals import Refusal
from drey.domain.table import commands
from drey.domain.table.local import LocalTable
from drey.domain.terms import HOST
from tests.audit.forging import parsed
from tests.audit.tables import (
    DAWN,
    EVERY_GAME,
    KEY,
    asked_again,
    brief,
    eventful,
    give_up,
    parted,
    seated,
    started,
    step,
)


@pytest.mark.parametrize("game", EVERY_GAME)
def test_a_table_with_every_kind_of_event_is_sound(game):
    local = eventful(game)
    other = parted(game)
    again = asked_again(other.table)
    events = local.events + other.events + again.events
    assert {type(event.data) for event in events} >= set(facts.TABLE_FACTS)
    for each in (other, again):
        assert verify(each.history()).table.head == each.table.head
    report = verify(local.history(), keys=[KEY.public_key])
    assert (report.verdict, report.fault, report.key_checked) == ("sound", None, True)
    assert report.table.head == local.table.head
    assert report.table.result == local.table.ending.result
    assert report.table.moves == local.table.ply
    unproved, timeouts = report.warnings
    assert unproved.startswith("the deal is not proved")
    assert timeouts == "turns that timed out by the server's own clock: 3"


def any_command(local, dice):
    table = local.table
    holder = dice.choice([HOST, *(occupant.holder for occupant in table.seats if occupant.holder)])
    entropy, seat = dice.choice([None, "dice"]), dice.choice([None, 0, 1])
    move = dice.choice(local.legal_moves() or [None])
    return dice.choice(
        [
            *[commands.Join("Ada", seat, entropy), commands.Leave(holder), commands.TimeOut()] * 2,
            *[commands.Return(holder), commands.MakeMove(holder, table.ply, move)] * 3,
            commands.MakeBotMove(table.ply, move, 1, fallback=dice.random() < 0.2),
            commands.Start(holder, entropy, seat, ["hard"]),
            commands.Chat(holder, "hm"),
            commands.AskHint(holder),
            commands.Abandon(holder) if dice.random() < 0.2 else commands.Expire(10**6),
        ]
    )


@pytest.mark.parametrize("game", EVERY_GAME)
def test_whatever_the_referee_accepts_is_sound(game):
    dice, rules = random.Random(game), GAMES[game]
    for seed in range(20):
        seats, name = dice.randint(rules.min_seats, rules.max_seats), dice.choice([None, "Host"])
        terms = commands.Create(table="t", game=game, seats=seats, name=name, turn_seconds=5)
        local = LocalTable(terms, Secret.from_seed(seed), KEY, DAWN)
        for _ in range(300):
            local.now += dice.randint(-1000, 3000)
            with suppress(Refusal):
                local.submit(any_command(local, dice))
        if not local.table.is_over:
            local.now += 10**6
            local.submit(commands.Expire(60))
        assert verify(local.history()).fault is None, seed


def test_a_history_is_read_from_a_path_too(tmp_path):
    path = tmp_path / "game"
    path.write_bytes(brief().history())
    assert verify(path) == verify(str(path)) == verify(brief().history())
    assert "No such file" in verify(tmp_path / "absent").fault.detail


def test_a_table_that_its_host_ends_before_the_start_is_sound():
    local = seated("nuts")
    local.submit(commands.Abandon(HOST))
    assert verify(local.history()).table.ending == "host"


def test_an_ending_by_agreement_that_follows_a_leaving_is_sound():
    local = started("nuts")
    local.submit(commands.Abandon(HOST))
    local.submit(commands.Leave(local.holder(1)))
    assert [event.type for event in local.submit(commands.Abandon(HOST))] == ["table_ended"]
    assert verify(local.history()).table.ending == "agreed"


def test_a_host_who_only_watches_may_chat_give_entropy_and_end_a_table_of_bots():
    local = LocalTable(commands.Create(table="t", game="nuts", seats=2), Secret(bytes(32)), KEY)
    local.submit(commands.Chat(HOST, "hello"))
    local.submit(commands.Start(HOST, "dice", first_seat=1, bot_levels=["hard"]))
    local.submit(commands.Abandon(HOST))
    assert verify(local.history()).table.entropy == [Entropy(3, None, None, stayed=True)]


def test_an_ending_for_idleness_is_sound_and_says_how_long():
    local = started("nuts")
    local.now += 90_000
    local.submit(commands.Expire(90))
    report = verify(local.history())
    assert report.verdict == "sound"
    assert "after 90 s idle" in report.warnings[-1]


def test_the_report_says_who_gave_entropy_and_in_which_order():
    assert verify(brief().history()).table.entropy == [
        Entropy(3, 1, "Passer-by", stayed=False),
        Entropy(5, 1, "Bo", stayed=True),
        Entropy(6, 0, "Zoë 🐿", stayed=True),
    ]


def test_the_report_warns_of_a_seed_no_cut_and_an_unknown_signer():
    warnings = " ".join(verify(give_up(LocalTable.started("nuts", 2, seed=1)).history()).warnings)
    for words in ("seeded", "no seat cut", "not checked against a known key", "anyone"):
        assert words in warnings


def test_a_deal_on_which_a_passer_by_had_the_last_word_is_unproved():
    local = seated("nuts")
    local.submit(commands.Join("Puppet", entropy="ground out"))
    local.submit(commands.Leave(local.holder(2)))
    local.submit(commands.Start(HOST))
    assert verify(give_up(local).history()).deal == "unproved"


def test_a_table_in_play_passes_with_its_secret_after_any_whole_command_and_only_then():
    local = started("truffles")
    ends = {len(local.events)}
    while local.table.ply < 12:
        step(local)
        ends.add(len(local.events))
    assert len(ends) < len(local.events) - min(ends)
    for end in range(min(ends), len(local.events) + 1):
        fault = first_fault(local.events[:end], local.secret)
        assert (fault and (fault.kind, fault.version)) == (
            None if end in ends else ("unfinished", end + 1)
        )


def test_a_table_in_play_fails_with_no_secret_or_with_another():
    local = started("nuts")
    assert first_fault(local.events).kind == "unfinished"
    fault = first_fault(local.events, Secret(bytes(32)))
    assert (fault.kind, fault.version) == ("commitment", 1)


def test_raw_lines_are_checked_as_they_are_written():
    lines = brief().history().splitlines(keepends=True)
    assert first_fault(lines) is None
    lines[2] = lines[2].replace(b'{"seat"', b'{"seat":2,"seat"')
    assert (first_fault(lines).kind, first_fault(lines).line) == ("unreadable", 3)
    assert first_fault([]).kind == "unreadable"


@pytest.mark.parametrize("game", EVERY_GAME)
def test_the_canonical_form_of_every_event_is_that_of_rfc_8785(game):
    local = eventful(game)
    assert [*map(canonical, local.events)] == [*map(rfc8785.dumps, parsed(local))]


def test_the_canonical_form_of_every_character_is_that_of_rfc_8785():
    text = "".join(map(chr, [*range(0xD800), *range(0xE000, 0x110000)]))
    assert canonical(text) == rfc8785.dumps(text)


ASCII = "".join(map(chr, range(128)))


@given(
    st.recursive(
        st.none() | st.booleans() | st.integers(1 - 2**53, 2**53 - 1) | st.text(ASCII),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(ASCII), inner),
        max_leaves=12,
    )
)
def test_the_canonical_form_of_whatever_an_event_may_hold_is_that_of_rfc_8785(value):
    assert canonical(value) == rfc8785.dumps(value)
