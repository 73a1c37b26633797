"""The events of one command, as they are written: salted, chained, and at the end signed."""

from collections.abc import Iterable

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from drey.domain.games.position import CHANCE, OVER, Note
from drey.domain.record.events import Event, Unhashed
from drey.domain.record.facts import PileShuffled, Result, TableEnded
from drey.domain.record.secret import Secret
from drey.domain.record.signing import Signer
from drey.domain.shapes import Fact
from drey.domain.table.evolve import evolve
from drey.domain.table.state import Table
from drey.domain.terms import Ending, Millis, Seat


class Context(Struct, frozen=True):
    """All that a decision needs from the impure world."""

    now: Millis
    secret: Secret
    signer: Signer


class Draft:
    """A table that nobody else holds, and the events that have moved it on so far."""

    def __init__(self, table: Table, context: Context) -> None:
        self.table = table
        self.events: list[Event] = []
        # Servers' clocks differ, and a history's time never runs backwards.
        self.now = max(context.now, table.last_at)
        self._context = context

    def record(self, fact: Fact) -> None:
        event = self._next(fact).chained(self.table.head)
        self.events.append(event)
        evolve(self.table, event)

    def play(self, fact: Fact) -> None:
        """Records a move or a given shuffle, and all that follows from it."""
        self._step(fact)
        self.run_on()

    def run_on(self) -> None:
        """Goes on to the next decision, or to the end."""
        game, position = self.table.game, self.table.in_play
        while position.to_move == CHANCE and not self.table.is_replaying:
            items = [game.item_name(position, item) for item in position.pile()]
            self._step(self.shuffle(game.pile_name(position), items))
        if position.to_move == OVER:
            self.finish("played_out", [s for s in range(position.seats) if position.has_won(s)])

    def finish(self, reason: Ending, ahead: Iterable[Seat]) -> None:
        """Ends with a win for those who are ahead and have not resigned."""
        position, seats = self.table.in_play, self.table.seats
        winners = [seat for seat in ahead if not seats[seat].resigned]
        self.end(reason, Result(winners, [position.score(seat) for seat in range(len(seats))]))

    def shuffle(self, pile: str, items: list[str]) -> PileShuffled:
        """The table's next draw, still to be recorded."""
        order = self._context.secret.shuffled(self.table.draws, self.table.entropy, items)
        return PileShuffled(self.table.draws, pile, len(order), order)

    def end(
        self, reason: Ending, result: Result | None = None, idle_seconds: int | UnsetType = UNSET
    ) -> None:
        signer = self._context.signer
        unsigned = TableEnded(
            status="abandoned" if result is None else "finished",
            reason=reason,
            result=result,
            secret=self._context.secret.value.hex(),
            public_key=signer.public_key,
            idle_seconds=idle_seconds,
        )
        signature = signer.sign(self._next(unsigned).signed_message(self.table.head))
        self.record(replace(unsigned, signature=signature))

    def _step(self, fact: Fact) -> None:
        position = self.table.in_play
        notes: list[Note] = []
        position.notes = notes
        self.record(fact)
        position.notes = None
        for consequence in self.table.game.narrate(position, notes) if notes else ():
            self.record(consequence)

    def _next(self, fact: Fact) -> Unhashed:
        version = self.table.version + 1
        return Unhashed(version, self.now, fact.kind, fact, self._context.secret.salt(version))
