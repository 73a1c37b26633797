"""Turns the first event of a command back into that command."""

from typing import Any

from msgspec import UNSET, UnsetType

from drey.audit.report import FaultKind, Unsound
from drey.domain.record import facts
from drey.domain.shapes import Fact
from drey.domain.table import commands
from drey.domain.table.state import Table
from drey.domain.terms import HOST, Holder, Seat


def creation(terms: facts.TableCreated[Any], host: facts.SeatTaken | None) -> commands.Create:
    return commands.Create(
        table=terms.table,
        game=terms.game,
        seats=terms.seats,
        options=terms.options,
        name=None if host is None else host.name,
        seat=0 if host is None else host.seat,
        bot_level=terms.bot_level,
        turn_seconds=terms.turn_seconds,
        hints=terms.hints,
        listed=terms.listed,
        seeded=terms.seeded,
        player=terms.host,
        public_key=UNSET if host is None else host.public_key,
        invitations=terms.invitations,
        rated=terms.rated,
        start="when_full" if terms.starts_when_full else UNSET,
        sought=terms.sought,
        tournament=terms.tournament,
        rematch_of=terms.rematch_of,
        kept_seats=terms.kept_seats,
        kept_names=terms.kept_names,
        follows=terms.follows,
        practice=terms.practice,
        package=terms.package,
        bot_levels=terms.bot_levels,
        cut=UNSET if host is None else host.cut,
        bot_version=terms.bot_version,
    )


def command_behind(table: Table, fact: Fact) -> commands.Command:
    """Raises `Unsound` if no command begins with such an event."""
    match fact:
        case facts.MoveMade():
            return _move(table, fact)
        case facts.ChatSent():
            return commands.Chat(
                HOST if fact.seat is None else _holder(table, fact.seat), fact.text
            )
        case facts.SeatTaken():
            who = fact.name, fact.seat, fact.entropy, fact.player, fact.public_key
            return commands.Join(
                *who, fact.bots_after, is_back=True, cut=fact.cut, is_host=fact.host
            )
        case facts.InvitationDeclined():
            return commands.Decline(fact.handle)
        case facts.RematchDeclined():
            return commands.DeclineRematch(fact.seat)
        case facts.SeatClaimed():
            guest = HOST if fact.seat is None else _holder(table, fact.seat)
            return commands.Claim(guest, fact.player)
        case facts.SeatVacated(by_host=True):
            return commands.Unseat(HOST, fact.seat)
        case facts.TableStarted():
            return commands.Start(HOST, fact.entropy, fact.chosen_first_seat, fact.levels)
        case facts.CutPledged():
            return commands.Pledge(_holder(table, fact.seat), fact.pledge)
        case facts.CutRevealed():
            holder = _holder(table, fact.seat)
            return commands.Reveal(holder, fact.entropy, fact.head, fact.signature)
        case facts.SeatVacated() | facts.SeatHandedOver(reason="left"):
            return commands.Leave(_holder(table, fact.seat), fact.signature)
        case facts.SeatResigned():
            return _resignation(table, fact)
        case facts.ClockCalled():
            return commands.CallClock(_holder(table, fact.by), fact.seconds)
        case facts.AbandonWithdrawn():
            return commands.PlayOn(_holder(table, fact.seat))
        case facts.SeatTakenBack():
            return commands.Return(_holder(table, fact.seat))
        case facts.HintAsked():
            return commands.AskHint(_holder(table, fact.seat))
        case facts.AbandonAsked():
            return commands.Abandon(_holder(table, fact.seat), fact.signature)
        case facts.TurnTimedOut() | facts.CutTimedOut():
            return commands.TimeOut()
        case facts.TableEnded():
            return _ending(table, fact)
        case facts.SeatHandedOver():
            raise _unsound(table, "timeout", f"seat {fact.seat} has not timed out often enough")
        case facts.PileShuffled() if table.is_replaying:
            return commands.ReplayShuffle(fact.order or [])
        case facts.PileShuffled():
            raise _unsound(table, "shuffle", "the rules call for no shuffle here")
    raise _unsound(table, "rule", f"nothing that came before leads to a `{fact.kind}`")


def _move(table: Table, fact: facts.MoveMade[Any]) -> commands.Command:
    seat = table.to_move
    if fact.seat != seat:
        waited_for = "no seat" if seat is None else f"seat {seat}"
        raise _unsound(
            table, "turn", f"seat {fact.seat} moves out of turn: {waited_for} is to move"
        )
    if fact.ply != table.ply:
        raise _unsound(table, "turn", f"the move is for ply {fact.ply}, at ply {table.ply}")
    if fact.by == "replay":
        return commands.ReplayMove(fact.move)
    if fact.by == "human":
        if table.bot_to_move is not None:
            raise _unsound(
                table, "label", f"the move is labelled human, but a bot plays seat {seat}"
            )
        return commands.MakeMove(_holder(table, fact.seat), fact.ply, fact.move, fact.signature)
    if table.bot_to_move is None:
        raise _unsound(table, "label", f"a bot moves for seat {seat}, which a person is playing")
    if fact.bot_version is UNSET:
        raise _unsound(table, "label", "a bot's move names no `bot_version`")
    return commands.MakeBotMove(fact.ply, fact.move, fact.bot_version, fact.fallback is True)


def _ending(table: Table, fact: facts.TableEnded) -> commands.Command:
    if fact.reason == "host":
        return commands.Abandon(HOST)
    if fact.reason == "operator":
        return commands.EndByOperator()
    if fact.reason == "idle":
        return _expiry(table, fact.idle_seconds)
    humans = table.seats_of("human")
    has_agreed = humans and all(table.seats[seat].wants_to_abandon for seat in humans)
    if fact.reason == "agreed" and has_agreed:
        # Their wishes stood when the last who did not share them left.
        return commands.Abandon(_holder(table, humans[0]))
    why = "the players have not agreed" if fact.reason == "agreed" else "the game is not over"
    raise _unsound(table, "result", f"the table is ended, though {why}")


def _resignation(table: Table, fact: facts.SeatResigned) -> commands.Command:
    if fact.reason == "timeout":
        raise _unsound(table, "timeout", f"seat {fact.seat} loses on time, but has not run out")
    if fact.reason == "idle":
        return _expiry(table, fact.idle_seconds)
    command = commands.Resign if fact.reason == "asked" else commands.Leave
    return command(_holder(table, fact.seat), fact.signature)


def _expiry(table: Table, idle_seconds: int | UnsetType) -> commands.Command:
    if idle_seconds is UNSET or idle_seconds < 0:
        raise _unsound(table, "timeout", "the table is ended as idle, but for no length of time")
    return commands.Expire(idle_seconds)


def _holder(table: Table, seat: Seat) -> Holder:
    holder = table.seats[seat].holder if 0 <= seat < len(table.seats) else None
    if holder is None:
        raise _unsound(table, "label", f"this takes a person in seat {seat}, and there is none")
    return holder


def _unsound(table: Table, kind: FaultKind, detail: str) -> Unsound:
    return Unsound(table.version + 1, kind, detail)
