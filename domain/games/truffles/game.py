"""Trüffeln Schnüffeln, as the table sees it."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import ClassVar

from drey.domain.games.game import Game
from drey.domain.games.position import Note
from drey.domain.games.truffles import facts, moves, rules
from drey.domain.games.truffles.board import BARE, CLOVER, OAKS
from drey.domain.games.truffles.options import TrufflesOptions, check_playable, laid_out
from drey.domain.games.truffles.rules import Forest
from drey.domain.games.truffles.state import Phase, TrufflePig, TrufflesState, TruffleTiles
from drey.domain.games.truffles.words import TrufflesWords, spelled
from drey.domain.shapes import Fact, Move
from drey.domain.terms import Names, Seat, Viewer

_PHASES: dict[int, Phase] = {
    rules.DEALING: "setup",
    rules.MIXING: "setup",
    rules.PLACING: "place",
    rules.LIFTING: "lift",
    rules.CHOOSING: "choose",
    rules.SWAPPING: "swap",
    rules.ENDED: "over",
}
_ASKED = {
    rules.PLACING: "every pig is placed on an orange leaf before the first turn",
    rules.LIFTING: "a go begins with lifting a leaf pile",
    rules.CHOOSING: "a pig on an orange leaf either takes a truffle or goes again",
    rules.SWAPPING: "after a take, either swap two leaf piles or keep them",
}


class Truffles(Game[TrufflesOptions, Forest]):
    id = "truffles"
    name = "Trüffeln Schnüffeln"
    credit = "Rudi Hoffmann (1989 edition)"
    rules_version = 1
    min_seats = 2
    max_seats = 4
    options_type = TrufflesOptions
    state_type = TrufflesState
    move_types = moves.MOVE_TYPES
    seen_move_types = moves.MOVE_TYPES
    fact_types = facts.FACT_TYPES
    words = TrufflesWords
    bots = "drey.ai.games.truffles"
    bot_version = 2
    level_ratings: ClassVar = {
        1: {"easy": 1108, "medium": 1500, "hard": 1728, "master": 1894},
        2: {"easy": 945, "medium": 1500, "hard": 1796, "master": 1994},
    }
    encoding = "drey.kit.env.games.truffles"

    @classmethod
    def complete(cls, seats: int, options: TrufflesOptions) -> TrufflesOptions:
        check_playable(seats, options.board, options.acorns)
        return options

    def setup(self, first_seat: Seat) -> Forest:
        options = self.options
        board = laid_out(options.board, options.acorns)
        return Forest(self.seats, first_seat, board, options.expert, options.clever)

    def pile_name(self, position: Forest) -> str:
        return "truffles" if position.phase == rules.DEALING else "acorns"

    def item_name(self, position: Forest, item: int) -> str:
        return str(item)

    def code_of(self, move: Move) -> int | None:
        if isinstance(move, moves.SwapPiles) and move.first > move.second:
            move = moves.SwapPiles(move.second, move.first)
        return moves.CODES.get(move)

    def move_of(self, code: int) -> Move:
        return moves.MOVES[code]

    def objection(self, position: Forest, move: Move) -> str:
        match move, position.phase:
            case moves.PlacePig(), rules.PLACING:
                return "only one pig may stand on an orange leaf"
            case moves.LiftPile(), rules.LIFTING:
                return "only a covered slot has a leaf pile to lift"
            case moves.TakeTruffle(), rules.CHOOSING if position.expert:
                return "in the expert variant truffles are taken blind"
            case moves.TakeTruffle(dots), rules.CHOOSING:
                if dots in _basket(position, position.to_move):
                    return f"you already have a {dots}-dot truffle"
                return f"this oak has no {dots}-dot truffle"
            case moves.TakeHiddenTruffle(), rules.CHOOSING:
                return "truffles lie face down only in the expert variant"
            case moves.SwapPiles(), rules.SWAPPING:
                return "a swap takes two different slots, both covered"
            case moves.SwapPiles() | moves.KeepPiles(), _ if not position.clever:
                return "leaf piles are swapped only in the clever variant"
        return _ASKED[position.phase]

    def narrate(self, position: Forest, notes: Sequence[Note]) -> Iterator[Fact]:
        for note in notes:
            match note:
                case rules.DEALT, _, _, _, _ if not position.expert:
                    yield facts.TrufflesDealt([sorted(_oak(position, oak)) for oak in range(OAKS)])
                case rules.REVEALED, slot, acorns, _, _:
                    yield facts.AcornRevealed(slot, acorns)
                case rules.RAN, seat, start, end, again:
                    ground = position.board.ground[end]
                    yield facts.PigMoved(
                        seat,
                        start,
                        end,
                        "bare" if ground == BARE else "clover" if ground == CLOVER else "leaf",
                        bool(again),
                    )
                case rules.TOOK, seat, oak, dots, _:
                    yield facts.TruffleTaken(seat, oak, position.expert, dots)
                case rules.LAST_ROUND, seat, _, _, _:
                    yield facts.LastRoundBegan(seat)
                case rules.SHOWN, _, _, _, _:
                    yield facts.TrufflesShown([[*_basket(position, s)] for s in range(self.seats)])

    def state(self, position: Forest, viewer: Viewer) -> TrufflesState:
        face_up = not position.expert
        shown = face_up or position.phase == rules.ENDED
        phase = _PHASES[position.phase]
        return TrufflesState(
            phase=phase,
            turn=position.turn,
            last_round=position.last_round,
            board=self.options.board,
            open_slot=position.open_slot,
            open_acorns=None if phase == "setup" else position.acorns[position.open_slot],
            oaks=[_tiles(_oak(position, oak), face_up) for oak in range(OAKS)],
            pigs=[
                TrufflePig(
                    seat,
                    None if space == rules.UNPLACED else space,
                    _tiles(_basket(position, seat), shown or seat == viewer),
                )
                for seat, space in enumerate(position.pigs)
            ],
        )

    def secrets(self, position: Forest, names: Names) -> list[str]:
        lines = [
            f"Acorns, clockwise from the top and then the centre: {spelled(list(position.acorns))}"
        ]
        if position.expert:
            oaks = (spelled(_oak(position, oak)[::-1]) for oak in range(OAKS))
            lines.append(f"Oaks, top first: {' | '.join(oaks)}")
            for seat in range(self.seats):
                lines.append(f"{names[seat]} has {spelled(_basket(position, seat))}")
        return lines


def _oak(position: Forest, oak: int) -> tuple[int, ...]:
    start = oak * rules.TILES_PER_OAK
    return tuple(position.roots[start : start + position.left[oak]])


def _basket(position: Forest, seat: Seat) -> tuple[int, ...]:
    return _spread(tuple(position.baskets[seat * rules.MOST_DOTS : (seat + 1) * rules.MOST_DOTS]))


@cache
def _spread(counts: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(dots for dots, count in enumerate(counts, 1) for _ in range(count))


@cache
def _tiles(tiles: tuple[int, ...], visible: bool) -> TruffleTiles:
    return TruffleTiles(len(tiles), sorted(tiles) if visible else None)


GAME = Truffles
