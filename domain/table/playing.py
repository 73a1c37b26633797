"""Deciding moves, hints and table talk."""

from msgspec import UNSET

from drey.domain import limits
from drey.domain.record import facts
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands, signatures
from drey.domain.table.draft import Draft
from drey.domain.table.guards import require_status, seat_held_by
from drey.domain.table.state import Table
from drey.domain.terms import Author, Seat


def make_move(draft: Draft, command: commands.MakeMove) -> None:
    table = draft.table
    seat = seat_held_by(table, command.by)
    if 0 <= command.ply < table.ply:
        if _is_retry(table, seat, command):
            return
        # Stale even if the move that got in first ended the game.
        _require_ply(table, command.ply)
    require_status(table, "a move", "playing")
    _require_ply(table, command.ply)
    _require_turn(table, seat)
    table.game.check_move(table.in_play, command.move)
    signature = signatures.of_move(table, seat, command.move, command.signature)
    draft.play(facts.MoveMade(seat, command.ply, command.move, "human", signature=signature))


def make_bot_move(draft: Draft, command: commands.MakeBotMove) -> None:
    table = draft.table
    _require_ply(table, command.ply)
    seat = table.bot_to_move
    if seat is None:
        raise Refusal(Cause.NOT_DUE, "it is no bot's turn")
    if (version := table.terms.bot_version) not in (UNSET, command.bot_version):
        raise Refusal(Cause.NOT_FOR_RATED, f"this table's bots are of version {version}")
    table.game.check_move(table.in_play, command.move)
    author: Author = "timeout" if table.seats[seat].timed_out else "bot"
    fallback = command.fallback or UNSET
    draft.play(facts.MoveMade(seat, table.ply, command.move, author, command.bot_version, fallback))


def ask_hint(draft: Draft, command: commands.AskHint) -> None:
    table = draft.table
    seat = seat_held_by(table, command.by)
    require_status(table, "a hint", "playing")
    if not table.allows_hints(seat):
        detail = "hints are for a lone human, or for tables created with `hints`"
        if table.is_contest:
            detail = "there are no hints at a rated table or in a tournament"
        raise Refusal(Cause.HINTS_NOT_ALLOWED, detail)
    _require_turn(table, seat)
    if table.hinted_ply != table.ply:
        draft.record(facts.HintAsked(seat, table.ply))


def chat(draft: Draft, command: commands.Chat) -> None:
    table = draft.table
    seat = table.viewer(command.by)
    limits.check_text("text", command.text, limits.CHAT_LENGTH)
    require_status(table, "chat", "waiting", "playing")
    if table.chats >= limits.CHATS:
        raise Refusal(Cause.TABLE_LIMIT, f"a table takes at most {limits.CHATS} chat messages")
    name = None if seat is None else table.seats[seat].name
    draft.record(facts.ChatSent(seat, name, command.text))


def _is_retry(table: Table, seat: Seat, command: commands.MakeMove) -> bool:
    """Never of a bot's move in their place, which a client would keep as one that it had made."""
    ply, move = command.ply, command.move
    # The seat is compared first, so that no answer depends on another seat's secret move.
    is_own = table.movers[ply] == seat and table.human_plies >> ply & 1 == 1
    return is_own and table.move_codes[ply] == table.game.known_code(move)


def _require_ply(table: Table, ply: int) -> None:
    if ply != table.ply:
        raise Refusal(Cause.STALE_PLY, f"the table is at `ply` {table.ply}, not {ply}")


def _require_turn(table: Table, seat: Seat) -> None:
    if table.open_cut:
        raise Refusal(Cause.NOT_YOUR_TURN, "no seat is to move until the cut is over")
    if table.to_move != seat:
        raise Refusal(Cause.NOT_YOUR_TURN, f"seat {table.to_move} is to move, not seat {seat}")
    occupant = table.seats[seat]
    if occupant.resigned:
        raise Refusal(Cause.SEAT_WITH_BOT, "you have resigned, so a bot plays this seat out")
    if occupant.controller == "bot":
        raise Refusal(Cause.SEAT_WITH_BOT, "a bot holds this seat until you return to it")
    if occupant.timed_out:
        raise Refusal(Cause.SEAT_WITH_BOT, "time ran out, so a bot is finishing this turn")
