"""What happens at a table after its end: claims and chat.

A signed history takes no more events, so these are a stream of their own. Its facts are a stored
format.
"""

from msgspec import Struct
from msgspec.structs import replace

from drey.domain import limits
from drey.domain.record.facts import Identity
from drey.domain.refusals import Cause, Refusal
from drey.domain.shapes import Record
from drey.domain.table import commands
from drey.domain.table.evolve import apply_claim
from drey.domain.table.seating import is_new_claim
from drey.domain.table.state import Table
from drey.domain.terms import Millis, Seat


class _Tagged(Record, frozen=True, tag_field="type"):
    table: str
    seat: Seat | None
    """None for a host who only watched."""


class Claimed(_Tagged, frozen=True, tag="claimed"):
    player: Identity


class Said(_Tagged, frozen=True, tag="said"):
    name: str | None
    text: str


EpilogueFact = Claimed | Said


class ChatLine(Record, frozen=True):
    """Said after the end, and numbered from 1. `seat` is null for a host who only watched."""

    number: int
    at: Millis
    seat: Seat | None
    name: str | None
    text: str


class Epilogue(Struct, frozen=True):
    table: str
    claims: tuple[Claimed, ...] = ()
    chat: tuple[ChatLine, ...] = ()


def evolve(epilogue: Epilogue | None, fact: EpilogueFact, at: Millis) -> Epilogue:
    epilogue = epilogue or Epilogue(fact.table)
    if isinstance(fact, Claimed):
        return replace(epilogue, claims=(*epilogue.claims, fact))
    line = ChatLine(len(epilogue.chat) + 1, at, fact.seat, fact.name, fact.text)
    return replace(epilogue, chat=(*epilogue.chat, line))


def with_claims(table: Table, epilogue: Epilogue | None) -> Table:
    """Leaves `table` as it was."""
    if epilogue is None or not epilogue.claims:
        return table
    table = table.copy()
    for claimed in epilogue.claims:
        apply_claim(table, claimed.seat, claimed.player)
    return table


def claim(table: Table, epilogue: Epilogue | None, command: commands.Claim) -> list[EpilogueFact]:
    if not is_new_claim(with_claims(table, epilogue), command):
        return []
    return [Claimed(table.id, table.viewer(command.guest), command.player)]


def chat(table: Table, epilogue: Epilogue | None, command: commands.Chat) -> list[EpilogueFact]:
    seat = table.viewer(command.by)
    limits.check_text("text", command.text, limits.CHAT_LENGTH)
    if epilogue and len(epilogue.chat) >= limits.CHATS_AFTER_THE_END:
        detail = f"a table takes at most {limits.CHATS_AFTER_THE_END} chat messages after its end"
        raise Refusal(Cause.TABLE_LIMIT, detail)
    return [Said(table.id, seat, None if seat is None else table.seats[seat].name, command.text)]
