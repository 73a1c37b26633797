"""The table that follows one that is over: the same terms, and seats held for the same people."""

from msgspec import UNSET, UnsetType

from drey.domain.record.facts import Identity, Invitation
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.domain.table.state import Table
from drey.domain.terms import Holder


def terms_after(old: Table, holder: Holder, table_id: str) -> commands.Create:
    """Whoever asks first is its host."""
    was, seat = old.terms, old.viewer(holder)
    occupant = None if seat is None else old.seats[seat]
    others = [(n, c) for n, c in enumerate(old.seats) if c.holder is not None and n != seat]
    invitations = [Invitation(n, other.player.handle) for n, other in others if other.player]
    had_bots = any(each.controller == "bot" and each.holder is None for each in old.seats)
    return commands.Create(
        table=table_id,
        game=was.game,
        seats=was.seats,
        options=was.options,
        name=None if occupant is None else occupant.name,
        seat=seat or 0,
        bot_level=was.bot_level,
        turn_seconds=was.turn_seconds,
        hints=was.hints,
        listed=was.listed,
        seeded=was.seeded,
        player=player_of(old, holder),
        public_key=UNSET if occupant is None else occupant.public_key or UNSET,
        cut=(occupant is not None and occupant.cuts) or UNSET,
        invitations=invitations,
        rated=was.rated,
        start="when_full" if was.starts_when_full and not had_bots else UNSET,
        bot_levels=[each.level for each in old.seats],
        rematch_of=old.id if invitations else UNSET,
        kept_seats=[n for n, other in others if other.player is None],
    )


def way_back(old: Table, holder: Holder, new: Table) -> commands.Join:
    """To the old seat, or to any if the host has freed that and somebody else has taken it."""
    seat = old.viewer(holder)
    if seat is None:
        raise Refusal(Cause.NOT_SEATED, "a player asked first, and hosts the rematch")
    if new.status != "waiting":
        raise Refusal(Cause.WRONG_STATUS, "the rematch has started without you")
    occupant = old.seats[seat]
    return commands.Join(
        str(occupant.name),
        seat if seat in new.seats_of("empty") else None,
        player=occupant.player or UNSET,
        public_key=occupant.public_key or UNSET,
        is_back=True,
        cut=occupant.cuts or UNSET,
    )


def player_of(old: Table, holder: Holder) -> Identity | UnsetType:
    seat = old.viewer(holder)
    return old.terms.host if seat is None else old.seats[seat].player or UNSET
