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
    chair = None if seat is None else old.chairs[seat]
    others = [(n, c) for n, c in enumerate(old.chairs) if c.holder is not None and n != seat]
    invitations = [Invitation(n, other.player.handle) for n, other in others if other.player]
    had_bots = any(each.controller == "bot" and each.holder is None for each in old.chairs)
    return commands.Create(
        table=table_id,
        game=was.game,
        seats=was.seats,
        options=was.options,
        name=None if chair is None else chair.name,
        seat=seat or 0,
        bot_level=was.bot_level,
        turn_seconds=was.turn_seconds,
        hints=was.hints,
        listed=was.listed,
        seeded=was.seeded,
        player=player_of(old, holder),
        public_key=UNSET if chair is None else chair.public_key or UNSET,
        cut=(chair is not None and chair.cuts) or UNSET,
        invitations=invitations,
        rated=was.rated,
        start="when_full" if was.starts_when_full and not had_bots else UNSET,
        bot_levels=[each.level for each in old.chairs],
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
    chair = old.chairs[seat]
    return commands.Join(
        str(chair.name),
        seat if seat in new.seats_of("empty") else None,
        player=chair.player or UNSET,
        public_key=chair.public_key or UNSET,
        is_back=True,
        cut=chair.cuts or UNSET,
    )


def player_of(old: Table, holder: Holder) -> Identity | UnsetType:
    seat = old.viewer(holder)
    return old.terms.host if seat is None else old.chairs[seat].player or UNSET
