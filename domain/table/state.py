"""A table's state: all that its events add up to."""

from array import array
from typing import Any

from msgspec import UNSET, Struct, field
from msgspec.structs import replace

from drey.domain import limits
from drey.domain.games.game import AnyGame
from drey.domain.games.position import Position
from drey.domain.record.facts import Identity, Resignation, TableCreated, TableEnded
from drey.domain.refusals import Cause, Refusal
from drey.domain.table.cut import Cut
from drey.domain.terms import HOST, Controller, Holder, Level, Millis, Seat, Status, Viewer


class SeatState(Struct):
    """One seat, and whoever is in it."""

    level: Level
    name: str | None = None
    holder: Holder | None = None
    controller: Controller = "empty"
    player: Identity | None = None
    is_claimed: bool = False
    """Whether a guest took the seat, and `player` claimed it later."""
    public_key: str | None = None
    invited: str | None = None
    """The handle for which an empty seat is held."""
    is_kept: bool = False
    """Whether an empty seat is held for the guest who had it at the table before."""
    kept_for: str | None = None
    """That guest's name."""
    seated_at: Millis = 0
    bots_after: int | None = None
    cuts: bool = False
    resignation: Resignation | None = None
    has_played: bool = False
    """Whether its person has made a move."""
    stood_in: bool = False
    """Whether a bot has moved in its person's place."""
    wants_to_abandon: bool = False
    timeouts_running: int = 0
    # These three are about the game's current turn.
    spent: Millis = 0
    moved: bool = False
    timed_out: bool = False

    @property
    def resigned(self) -> bool:
        return self.resignation is not None

    @property
    def is_absent(self) -> bool:
        """Whether its person lost the game without making a move."""
        return self.resigned and not self.has_played

    @property
    def is_played_by_bot(self) -> bool:
        return self.controller == "bot" or self.timed_out

    @property
    def is_held(self) -> bool:
        return self.is_kept or self.invited is not None

    @property
    def held_for(self) -> str | None:
        return self.invited or self.kept_for

    @property
    def is_in_contention(self) -> bool:
        """Whether a person, here or away, has the seat and has not resigned it."""
        return self.holder is not None and not self.resigned


class Table(Struct):
    """Only `evolve` changes a real table, and `fold` and `decide` give it a copy to work on."""

    terms: TableCreated[Any]
    game: AnyGame
    seats: list[SeatState]
    created_at: Millis
    version: int = 0
    head: str = ""
    last_at: Millis = 0
    status: Status = "waiting"
    position: Position | None = None
    ending: TableEnded | None = None
    entropy: tuple[str, ...] = ()
    chosen_first_seat: Seat | None = None
    cut: Cut | None = None
    draws: int = 0
    # Which seat made each move, its code, and a bit if a person did: enough to recognise a retry.
    movers: bytearray = field(default_factory=bytearray)
    move_codes: "array[int]" = field(default_factory=lambda: array("i"))
    human_plies: int = 0
    # Since when the seat to move has been waited for.
    asked_at: Millis = 0
    hinted_ply: int | None = None
    chats: int = 0
    seat_changes: int = 0
    ever_players: tuple[str, ...] = ()
    """The handles of all who ever hosted, sat or was invited."""
    bot_version: int | None = None
    """The one that the terms name, or else that of the first move by a bot."""
    called_at: Millis = 0
    called_deadline: Millis | None = None
    turn_began_at: Millis = 0
    host_player: Identity | None = None
    """The player who made the table, or who claimed it from the guest who did."""
    host_left: tuple[Seat, SeatState] | None = None
    """The seat that the host gave up before the start, as it was."""
    host_seen_at: Millis = 0
    is_replaying: bool = False
    """Whether a practice table has yet to reach the decision at which it begins."""
    signed_acts: tuple[Seat, ...] = ()
    """The seat of each signed leaving, resignation and wish to abandon."""

    def copy(self) -> "Table":
        return replace(
            self,
            seats=[replace(occupant) for occupant in self.seats],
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
    def has_started(self) -> bool:
        """Whether its seats were fixed. It may have been abandoned in mid-cut, before any deal."""
        return self.position is not None or self.cut is not None

    @property
    def open_cut(self) -> Cut | None:
        """The cut, while the deal waits for it."""
        cut = self.cut
        return None if cut is None or cut.step is None or self.is_over else cut

    @property
    def is_rated(self) -> bool:
        return self.terms.rated is True

    @property
    def is_practice(self) -> bool:
        return self.terms.practice is not UNSET

    @property
    def is_rematch(self) -> bool:
        """A stored one may lack `follows`."""
        return bool(self.terms.follows or self.terms.rematch_of or self.terms.kept_seats)

    @property
    def is_public(self) -> bool:
        """Whether its id is given to everyone. Until play begins an id is an invitation."""
        return self.terms.listed or (self.is_rated and self.has_started)

    @property
    def host_has_left(self) -> bool:
        return self.host_left is not None

    @property
    def is_contest(self) -> bool:
        """Where a result counts, no bot stands in: to leave or run out of time is to resign."""
        return self.is_rated or bool(self.terms.tournament)

    @property
    def in_play(self) -> Position:
        if self.position is None:
            raise ValueError("play has not begun")
        return self.position

    @property
    def to_move(self) -> Seat | None:
        if self.ending is not None or self.position is None:
            return None
        seat: Seat = self.position.to_move
        return None if seat < 0 else seat

    @property
    def bot_to_move(self) -> Seat | None:
        seat = self.to_move
        return seat if seat is not None and self.seats[seat].is_played_by_bot else None

    @property
    def turn_seconds(self) -> int | None:
        """The clock in force. A rated table always has one, whatever its terms say."""
        seconds = self.terms.turn_seconds
        if not self.is_rated:
            return seconds
        most = limits.SOLO_RATED_TURN_SECONDS if self.is_solo else limits.RATED_TURN_SECONDS
        return min(seconds or most, most)

    @property
    def is_solo(self) -> bool:
        """Whether one person has chosen to sit with bots alone, which no tournament's has."""
        people = sum(occupant.holder is not None for occupant in self.seats)
        return people == 1 and not self.terms.tournament

    @property
    def deadline(self) -> Millis | None:
        """When a step of the cut ends, or the person to move runs out of time.

        Their clock stops while another seat answers.
        """
        if (seat := self.to_move) is None:
            return None if (cut := self.open_cut) is None else cut.deadline
        if self.seats[seat].is_played_by_bot:
            return None
        if (seconds := self.turn_seconds) is None:
            return self.called_deadline
        return self.asked_at + seconds * 1000 - self.seats[seat].spent

    @property
    def clock_began_at(self) -> Millis:
        """Since when the time has been counted that leads to `deadline`."""
        if cut := self.open_cut:
            return cut.step_began_at
        if self.turn_seconds is None:
            return self.called_at
        return self.turn_began_at if self.seats[self.in_play.to_move].spent else self.asked_at

    @property
    def starts_at(self) -> Millis | None:
        """When bots take the empty seats, because somebody asked to wait no longer."""
        if self.status != "waiting":
            return None
        waits = ((occupant.seated_at, occupant.bots_after) for occupant in self.seats)
        return min((at + wait * 1000 for at, wait in waits if wait is not None), default=None)

    def may_start_from(self, holder: Holder) -> Millis | None:
        """From when, if ever."""
        if self.status == "waiting" and self.is_back_for_rematch(holder):
            return self.last_at
        return self.acts_as_host_from(holder)

    def is_back_for_rematch(self, holder: Holder) -> bool:
        """Anyone at a rematch is, but for strangers who came by the lobby."""
        invited = (invitation.seat for invitation in self.terms.invitations or ())
        old_seats = *invited, *(self.terms.kept_seats or ())
        return self.is_rematch and (self.viewer(holder) in old_seats or not self.terms.listed)

    def acts_as_host_from(self, holder: Holder) -> Millis | None:
        """Those who sit may start the table in place of a host who is gone."""
        seat = self.viewer(holder)
        if self.status != "waiting":
            return None
        if seat is None or self.is_host(holder) or self.host_has_left:
            return self.last_at
        if not self.terms.listed or self.terms.sought:
            return None
        silent_since = max(self.host_seen_at, self.seats[seat].seated_at)
        return silent_since + limits.HOST_SILENCE_SECONDS * 1000

    @property
    def names(self) -> list[str]:
        return [occupant.name or f"Seat {seat}" for seat, occupant in enumerate(self.seats)]

    def seats_of(self, controller: Controller) -> list[Seat]:
        return [
            seat for seat, occupant in enumerate(self.seats) if occupant.controller == controller
        ]

    @property
    def free_seats(self) -> list[Seat]:
        """Those that anybody may take: empty, and held for nobody."""
        if self.status != "waiting":
            return []
        return [seat for seat in self.seats_of("empty") if not self.seats[seat].is_held]

    @property
    def held_seats(self) -> list[Seat]:
        return [seat for seat, occupant in enumerate(self.seats) if occupant.is_held]

    @property
    def players(self) -> list[str]:
        """The handles of those who host or sit."""
        return [handle for handle in self.ever_players if self.holder_of(handle) is not None]

    @property
    def invited(self) -> list[str]:
        """The handles for which a seat is still held."""
        return [
            occupant.invited for occupant in self.seats if occupant.invited and not self.is_over
        ]

    def seat_held_for(self, handle: str) -> Seat | None:
        return next(
            (s for s, occupant in enumerate(self.seats) if occupant.invited == handle), None
        )

    def holder_of(self, handle: str) -> Holder | None:
        """Whom a player's own token acts as: their seat's holder, or else the host."""
        for occupant in self.seats:
            if occupant.player and occupant.player.handle == handle:
                return occupant.holder
        return HOST if self.host_player and self.host_player.handle == handle else None

    def player_of(self, holder: Holder) -> Identity | None:
        seat = self.viewer(holder)
        return self.host_player if seat is None else self.seats[seat].player

    @property
    def has_guests(self) -> bool:
        guests = (each.holder is not None and each.player is None for each in self.seats)
        return self.host_player is None or any(guests)

    @property
    def host_name(self) -> str | None:
        """None for a guest who has no seat."""
        names = (each.name for each in self.seats if self.is_host(each.holder))
        return next(names, self.host_player.handle if self.host_player else None)

    def is_host(self, holder: Holder | None) -> bool:
        """A player who hosts does so from whichever seat they take."""
        host = self.host_player
        return holder == HOST or (host is not None and holder == self.holder_of(host.handle))

    def viewer(self, holder: Holder | None) -> Viewer:
        """The seat that a token holds now: none without a token, or for a host who watches."""
        if holder is None:
            return None
        for seat, occupant in enumerate(self.seats):
            if occupant.holder == holder:
                return seat
        if holder != HOST:
            raise Refusal(Cause.TOKEN_REVOKED, "this token's seat was given up before the start")
        return None

    def allows_hints(self, seat: Seat) -> bool:
        # A person whose seat a bot is minding may come back, so they still count.
        people = [other for other, occupant in enumerate(self.seats) if occupant.holder is not None]
        return self.terms.hints or (people == [seat] and not self.is_contest)
