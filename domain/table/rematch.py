"""The table that follows one that is over: the same terms, and seats held for the same people.

A rematch that is abandoned is followed by another in the same way. So there is one chain of tables,
and whoever asks at any of them comes to its end.
"""

import hashlib

from msgspec import UNSET, Struct
from msgspec.structs import replace

from drey.domain import limits
from drey.domain.record.facts import Identity, Invitation
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.domain.table.state import SeatState, Table
from drey.domain.terms import Holder, Seat


class OldPlayer(Struct, frozen=True):
    """Somebody who asks for a rematch, by their part in the last table where they had one."""

    table_id: str
    holder: Holder
    player: Identity | None
    seat: Seat | None
    """None for a host who only watched."""
    occupant: SeatState | None
    keeps_seat: bool
    """False once they have left, declined or been freed. The seat may be held for another then."""

    @classmethod
    def at(cls, table: Table, holder: Holder) -> "OldPlayer":
        player, seat = table.player_of(holder), table.viewer(holder)
        if seat is not None:
            return cls(table.id, holder, player, seat, table.seats[seat], keeps_seat=True)
        seat, occupant = table.host_left or (None, None)
        return cls(table.id, holder, player, seat, occupant, keeps_seat=False)

    def held_seat(self, table: Table) -> Seat | None:
        """At the next table of the chain."""
        if self.player and (seat := table.seat_held_for(self.player.handle)) is not None:
            return seat
        is_kept = self.keeps_seat and self.seat is not None and table.seats[self.seat].is_kept
        return self.seat if is_kept else None

    def absent_from(self, abandoned: Table) -> "OldPlayer":
        """The same person, once a table at which they had no part has been called off."""
        if (seat := self.held_seat(abandoned)) is None:
            return replace(self, keeps_seat=False)
        return replace(self, seat=seat, keeps_seat=True)


def terms_after(last: Table, asker: OldPlayer, table_id: str) -> commands.Create:
    """Whoever asks first is its host."""
    was, occupant = last.terms, asker.occupant
    is_called_off = last.is_rematch and not last.has_started
    group = {
        seat: each
        for seat, each in enumerate(last.seats)
        if (each.holder is not None or (is_called_off and each.is_held))
        and not (asker.keeps_seat and seat == asker.seat)
    }
    handles = {
        seat: each.player.handle if each.player else each.invited for seat, each in group.items()
    }
    invitations = [Invitation(seat, handle) for seat, handle in handles.items() if handle]
    kept = [seat for seat, handle in handles.items() if not handle]
    names = [group[seat].name or group[seat].kept_for or "" for seat in kept]
    had_bots = any(each.controller == "bot" and each.holder is None for each in last.seats)
    earlier = (is_called_off and was.follows) or []
    return commands.Create(
        table=table_id,
        game=was.game,
        seats=was.seats,
        options=was.options,
        name=None if occupant is None else occupant.name,
        seat=_seat_beside(asker, [seat for seat in range(was.seats) if seat not in group]),
        bot_level=was.bot_level,
        turn_seconds=was.turn_seconds,
        hints=was.hints,
        listed=was.listed,
        seeded=was.seeded,
        player=asker.player or UNSET,
        public_key=(occupant.public_key if occupant else None) or UNSET,
        cut=(occupant is not None and occupant.cuts) or UNSET,
        invitations=invitations,
        rated=was.rated,
        start="when_full" if was.starts_when_full and not had_bots else UNSET,
        bot_levels=[each.level for each in last.seats],
        rematch_of=((is_called_off and was.rematch_of) or last.id) if invitations else UNSET,
        kept_seats=kept,
        kept_names=names if all(names) else UNSET,
        follows=[*earlier, hashlib.sha256(last.id.encode()).hexdigest()][-limits.REMATCHES :],
    )


def way_back(asker: OldPlayer, new: Table, *, is_host: bool) -> commands.Join:
    """To the old seat, or to any free one if that is somebody else's now."""
    occupant, held = asker.occupant, asker.held_seat(new)
    if occupant is None:
        raise Refusal(Cause.NOT_SEATED, "a player asked first, and hosts the rematch")
    if new.status != "waiting":
        raise Refusal(Cause.WRONG_STATUS, "the rematch has started without you")
    return commands.Join(
        str(occupant.name),
        asker.seat if held is None and asker.seat in new.free_seats else held,
        player=asker.player or UNSET,
        public_key=occupant.public_key or UNSET,
        is_back=True,
        is_host=is_host or UNSET,
        cut=occupant.cuts or UNSET,
    )


def declining(asker: OldPlayer, new: Table) -> commands.Command | None:
    """What frees the seat that is held for them, if one is."""
    if new.status != "waiting" or (seat := asker.held_seat(new)) is None:
        return None
    handle = new.seats[seat].invited
    return commands.Decline(handle) if handle else commands.DeclineRematch(seat)


def _seat_beside(asker: OldPlayer, free: list[Seat]) -> Seat:
    if asker.seat is None or asker.seat in free:
        return asker.seat or 0
    if not free:
        raise Refusal(Cause.TABLE_FULL, "your seat has gone to somebody else, and no other is free")
    return free[0]
