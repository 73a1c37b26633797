import hashlib
from collections import Counter

import pytest
from msgspec.structs import replace

from drey.ai.bot import Bot
from drey.audit import verify
from drey.domain.catalog import GAMES
from drey.domain.record.facts import TABLE_FACTS, MoveMade
from drey.domain.record.secret import Secret
from drey.domain.table import commands, practice
from drey.domain.table.local import LocalTable
from drey.domain.table.redeal import redealt
from drey.domain.terms import HOST
from tests.audit.forging import first, found, inserted, parsed, resealed
from tests.conformance.setups import setups_of
from tests.conformance.twins import Original


def source(game, plies=60, seats=3):
    setup = next(setup for setup in setups_of(game) if setup.seats == seats)
    local = Original(setup, game, most_plies=plies).plies[-1]
    for seat in range(seats):
        if not local.table.is_over:
            local.submit(commands.Abandon(local.holder(seat)))
    return local


def practised(old, ply, seed=0, **limit):
    table, seat = old.table, old.table.movers[ply]
    steps, luck = practice.steps_before(old.events, ply), hashlib.sha256(bytes([seed])).digest()
    past = redealt(table.game, table.in_play.first_seat, steps, seat, luck, **limit)
    terms = replace(practice.terms_from(table, seat, ply, "Ann"), table="again", past=past)
    return LocalTable(terms, Secret(luck))


def game_seen(local, seat, ply):
    """All that a seat has seen of the game itself before a move."""
    seen = []
    for fact in (event.data for event in local.seen_by(seat)):
        if isinstance(fact, MoveMade):
            if fact.ply == ply:
                break
            seen.append((fact.seat, fact.move))
        elif type(fact) not in TABLE_FACTS:
            seen.append(fact)
    return seen


@pytest.mark.parametrize("game", GAMES)
def test_the_seat_has_seen_just_what_it_saw_and_every_bot_can_play_on(game):
    old = source(game)
    for ply in (0, old.table.ply // 2, old.table.ply - 1):
        local, seat = practised(old, ply), old.table.movers[ply]
        assert (local.table.ply, local.table.to_move) == (ply, seat)
        assert game_seen(local, seat, ply) == game_seen(old, seat, ply)
        local.play(local.legal_moves()[0])
        if (other := local.table.bot_to_move) is not None:
            bot = Bot(other)
            for event in local.seen_by(other):
                bot.observe(event)
            move = bot.choose("easy", bytes(range(32)))
            local.submit(commands.MakeBotMove(ply + 1, move, bot.version))
        if not local.table.is_over:
            local.submit(commands.Resign(HOST))
        assert not local.table.seats[seat].stood_in
        assert verify(local.history()).verdict == "sound"


@pytest.mark.parametrize("game", GAMES)
def test_reading_the_history_does_not_tell_what_is_hidden_now(game):
    old = source(game, plies=12)

    def hidden(local):
        return tuple(local.table.game.secrets(local.table.position, "ABC"))

    truth = hidden(practised(old, 1, has_time=lambda: False))
    deals = Counter(hidden(practised(old, 1, seed)) for seed in range(12))
    assert deals[truth] <= 2
    assert len(deals) >= 8


def test_each_unseen_card_is_as_likely_on_top_as_any_other():
    old, tops = source("truffles", plies=2), Counter()
    for seed in range(200):
        acorns = first(parsed(practised(old, 0, seed)), "pile_shuffled", pile="acorns")
        tops[acorns["data"]["order"][0]] += 1
    assert len(tops) == 5  # The sixth lies face up.
    assert 22 <= min(tops.values()) <= max(tops.values()) <= 58


class TestAForgedHistory:
    @pytest.fixture
    def local(self):
        local = practised(source("truffles", plies=10), 5)
        local.play(local.legal_moves()[0])
        local.submit(commands.Resign(HOST))
        return local

    def fault(self, local, events):
        return found(verify(resealed(events, local.secret)))[:2]

    def test_cannot_give_shuffles_without_saying_that_it_is_practice(self, local):
        events = parsed(local)
        del events[0]["data"]["practice"]
        assert self.fault(local, events) == ("failed", first(events, "pile_shuffled")["version"])

    def test_cannot_be_rated(self, local):
        events = parsed(local)
        events[0]["data"]["rated"] = True
        assert self.fault(local, events) == ("failed", 1)

    def test_cannot_give_other_cards_than_the_piles(self, local):
        events = parsed(local)
        shuffle = first(events, "pile_shuffled", pile="acorns")
        shuffle["data"]["order"] = ["6"] * 6
        assert self.fault(local, events) == ("failed", shuffle["version"])

    @pytest.mark.parametrize(("ply", "by"), [(4, "human"), (5, "replay")])
    def test_cannot_move_the_line_between_past_and_present(self, local, ply, by):
        events = parsed(local)
        move = first(events, "move_made", ply=ply)
        move["data"]["by"] = by
        assert self.fault(local, events) == ("failed", move["version"])

    def test_cannot_hold_other_events_in_its_past(self, local):
        events, seat = parsed(local), local.table.viewer(HOST)
        line = {"seat": seat, "name": "Ann", "text": "Hello"}
        version = inserted(events, first(events, "move_made", ply=2), "chat_sent", **line)
        assert self.fault(local, events) == ("failed", version)
