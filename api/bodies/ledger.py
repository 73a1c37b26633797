"""What the API sends of the ledger, and of the ratings that follow from it."""

from typing import Annotated, Self

from msgspec import Meta

from drey.api.bodies.answers import NextCursor
from drey.api.bodies.players import Provisional
from drey.domain.shapes import Record
from drey.domain.terms import Level, PlayerKind
from drey.store.ledger import leaderboards


class LedgerIdentity(Record, frozen=True):
    """What a reader of C2SP's `tlog-tiles` must be told of a log."""

    origin: Annotated[str, Meta(description="The first line of every checkpoint.")]
    verifier_key: Annotated[str, Meta(description="The key, as `signed-note` writes it.")]


class Leader(Record, frozen=True):
    """A player's rating at one game. `deviation` is how unsure it still is."""

    place: Annotated[
        int | None,
        Meta(description="From 1, among the players asked for. Null while `provisional`."),
    ]
    handle: str
    kind: PlayerKind
    rating: float
    deviation: float
    provisional: Provisional
    games: int

    @classmethod
    def of(cls, leader: leaderboards.Leader) -> Self:
        standing = leader.standing
        return cls(
            place=leader.place,
            handle=leader.handle,
            kind=standing.kind,
            rating=standing.rating,
            deviation=standing.deviation,
            provisional=standing.is_provisional,
            games=standing.games,
        )


class Leaderboard(Record, frozen=True):
    """Settled players by rating, best first, and then the provisional ones."""

    items: list[Leader]
    next: NextCursor
    model: Annotated[str, Meta(description="The name of the rule that gives these ratings.")]
    levels: Annotated[dict[Level, int], Meta(description="The built-in levels' fixed ratings.")]
    ledger_size: Annotated[int, Meta(description="How many entries these ratings follow from.")]
