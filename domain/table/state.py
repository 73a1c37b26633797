"""A table's state: all that its events add up to."""

from array import array
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from drey.domain.games.game import AnyGame
from drey.domain.games.position import Position
from drey.domain.record.facts import TableCreated, TableEnded
from drey.domain.refusals import Cause, Refusal
from drey.domain.terms import HOST, Controller, Holder, Level, Millis, Seat, Status, Viewer


class Chair(Struct):
    """One seat, and whoever is in it."""

    level: Level
    name: str | None = None
    holder: Holder | None = None
    controller: Controller = "empty"
    wants_to_abandon: bool = False
    timeouts_running: int = 0
    # These three are about the game's current turn.
    spent: Millis = 0
    moved: bool = False
    timed_out: bool = False

    @property
    def is_played_by_bot(self) -> bool:
        return self.controller == "bot" or self.timed_out


class Table(Struct):
    """Only `evolve` changes a table, and `fold` and `decide` give it a copy to work on."""

    terms: TableCreated[Any]
    game: AnyGame
    chairs: list[Chair]
    created_at: Millis
    version: int = 0
    head: str = ""
    last_at: Millis = 0
    status: Status = "waiting"
    position: Position | None = None
    ending: TableEnded | None = None
    entropy: tuple[str, ...] = ()
    draws: int = 0
    # Who made each move and its code, by ply: enough to recognise a retry.
    movers: bytearray = field(default_factory=bytearray)
    move_codes: "array[int]" = field(default_factory=lambda: array("i"))
    # Since when the seat to move has been waited for.
    asked_at: Millis = 0
    hinted_ply: int | None = None
    chats: int = 0
    seat_changes: int = 0

    def copy(self) -> "Table":
        return replace(
            self,
            chairs=[replace(chair) for chair in self.chairs],
            position=None if self.position is None else self.position.copy(),
            movers=self.movers[:],
            move_codes=self.move_codes[:],
        )

    @property
    def id(self) -> str:
        return self.terms.table

    @property
    def ply(self) -> int:
        return len(self.movers)

    @property
    def is_over(self) -> bool:
        return self.ending is not None

    @property
    def in_play(self) -> Position:
        if self.position is None:
            raise ValueError("play has not begun")
        return self.position

    @property
    def to_move(self) -> Seat | None:
        if self.is_over or self.position is None or self.position.to_move < 0:
            return None
        return self.position.to_move

    @property
    def bot_to_move(self) -> Seat | None:
        seat = self.to_move
        return seat if seat is not None and self.chairs[seat].is_played_by_bot else None

    @property
    def deadline(self) -> Millis | None:
        """When the person to move runs out of time. Their clock stops while another answers."""
        seat, seconds = self.to_move, self.terms.turn_seconds
        if seat is None or seconds is None or self.chairs[seat].is_played_by_bot:
            return None
        return self.asked_at + seconds * 1000 - self.chairs[seat].spent

    @property
    def names(self) -> list[str]:
        return [chair.name or f"Seat {seat}" for seat, chair in enumerate(self.chairs)]

    def seats_of(self, controller: Controller) -> list[Seat]:
        return [seat for seat, chair in enumerate(self.chairs) if chair.controller == controller]

    def viewer(self, holder: Holder | None) -> Viewer:
        """The seat that a token holds now: none without a token, or for a host who watches."""
        if holder is None:
            return None
        for seat, chair in enumerate(self.chairs):
            if chair.holder == holder:
                return seat
        if holder != HOST:
            raise Refusal(Cause.TOKEN_REVOKED, "this token's seat was given up before the start")
        return None

    def allows_hints(self, seat: Seat) -> bool:
        # A person whose seat a bot is minding may come back, so they still count.
        people = [other for other, chair in enumerate(self.chairs) if chair.holder is not None]
        return self.terms.hints or people == [seat]
