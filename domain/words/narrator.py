"""Views, events and moves with their words, made from what one viewer may see."""

from msgspec.structs import replace

from drey.domain.shapes import Fact, Move
from drey.domain.table.filter import SeenEvent
from drey.domain.table.state import Table
from drey.domain.table.views import AnyView, Barred, SeatView, ViewText, view_of
from drey.domain.terms import Viewer
from drey.domain.voice import Voice, capitalised, counted, listed
from drey.domain.words.lines import folded, inert
from drey.domain.words.names import name_at, seat_names, with_handle
from drey.domain.words.sentences import sentence, verdict


def names_at(table: Table) -> list[str]:
    seats = table.seats
    bots = [seat for seat, occupant in enumerate(seats) if occupant.holder is None]
    names = seat_names([occupant.name for occupant in seats], bots)
    return [
        with_handle(name, occupant.player.handle) if occupant.player else name
        for name, occupant in zip(names, seats, strict=True)
    ]


def _awaited_name(seat: SeatView) -> str:
    if seat.held_for is None:
        return "whoever had it last game"
    return seat.invited or name_at(seat.seat, seat.held_for)


class Narrator:
    """For one viewer of a table as it stands, and of the events that led there."""

    def __init__(self, table: Table, viewer: Viewer) -> None:
        self._table = table
        self.voice = Voice(names_at(table), viewer)
        self._words = table.game.words(table.terms.options, self.voice)

    def sentence(self, fact: Fact) -> str:
        return inert(sentence(fact, self._words, self._table.seats))

    def event(self, event: SeenEvent) -> SeenEvent:
        return replace(event, text=self.sentence(event.data))

    def label(self, move: Move) -> str:
        return inert(capitalised(self._words.deed(move)))

    def view(self, *, host: bool = False) -> AnyView:
        view = view_of(self._table, self.voice.you, host=host)
        return replace(view, text=self.text(view))

    def text(self, view: AnyView) -> ViewText:
        words, state, legal = self._words, view.state, view.legal_moves
        lines = self._gathering(view) if state is None else words.board(state)
        return ViewText(
            board="\n".join(part for line in lines for part in folded(inert(line))),
            prompt=inert(words.prompt(state, legal) if legal else self._awaited(view)),
            moves=[self.label(move) for move in legal],
            names=list(self.voice.names),
            goal=words.goal(state),
            lesson=words.lesson(state) if legal else "",
            barred=self._barred(view) if legal else [],
        )

    def _barred(self, view: AnyView) -> list[Barred]:
        """Just what the referee would answer to each, which rests on what the seat can see."""
        game, position, legal = self._table.game, self._table.position, set(view.legal_moves)
        return [
            Barred(move, inert(f"{capitalised(game.objection(position, move))}."))
            for move in self._words.within_reach(view.state)
            if move not in legal
        ]

    def _gathering(self, view: AnyView) -> list[str]:
        def line(seat: SeatView) -> str:
            if seat.name is not None:
                return self.voice.label(seat.seat)
            fate = f"held for {_awaited_name(seat)}" if seat.held else "free"
            return f"{self.voice.names[seat.seat]} is {fate}"

        return [self._table.game.name, *map(line, view.seats)]

    def _before_the_start(self, view: AnyView) -> str:
        awaited = [_awaited_name(seat) for seat in view.seats if seat.held]
        if view.starts_when_full and view.free_seats:
            awaited.append(counted(len(view.free_seats), "more player"))
        if awaited:
            return f"Waiting for {listed(awaited)}."
        if self._table.host_has_left and view.you is not None:
            return "The host has left. Start when all are here."
        if view.host:
            return "Start when all are here."
        hosts = (self.voice.names[seat.seat] for seat in view.seats if seat.host)
        return f"Waiting for {next(hosts, view.host_name or 'the host')} to start."

    def _awaited(self, view: AnyView) -> str:
        """The prompt of a viewer who has nothing to play."""
        if view.ending is not None:
            return verdict(view.result, view.ending, self.voice, self._table.seats)
        if view.status == "waiting":
            return self._before_the_start(view)
        if view.cut is not None:
            if view.you in view.cut.awaited:
                return f"The deal waits for you to {view.cut.step} your cut."
            return f"Waiting for {listed(self.voice.names[s] for s in view.cut.awaited)} to cut."
        if view.to_move is None:
            return "Waiting for a shuffle."
        if view.to_move != view.you:
            return f"Waiting for {self.voice.names[view.to_move]}."
        seat = view.seats[view.to_move]
        if seat.timed_out and not seat.resigned:
            return "You are out of time, and a bot is finishing your turn."
        return "A bot is playing for you."
