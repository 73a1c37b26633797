"""Trüffeln Schnüffeln in words. Slots and oaks are called by where they lie on the board."""

from collections.abc import Iterator, Sequence

from msgspec import UNSET

from drey.domain.games.truffles import facts, moves
from drey.domain.games.truffles.options import TrufflesOptions
from drey.domain.games.truffles.state import TrufflesState, TruffleTiles
from drey.domain.games.words import Words
from drey.domain.shapes import Fact, Move
from drey.domain.voice import counted

SLOT_NAMES = ("top", "upper right", "lower right", "lower left", "upper left", "centre")
OAK_NAMES = ("top left", "top right", "bottom right", "bottom left")

_SPACES_A_LINE = 24
_GROUNDS = {"bare": "along the path", "clover": "to a clover", "leaf": "to an orange leaf"}
_PROMPTS = {
    "place": "Pick an orange leaf for your pig to start on.",
    "lift": "Lift a leaf pile. Your pig runs as far as the acorns below it say.",
    "choose": "Take a truffle from this oak, or go again.",
    "swap": "Clever: you may swap two leaf piles, with the tiles under them.",
}
_LESSONS = {
    "place": "Pigs run clockwise, and earn nothing where they start. Look at the next oak ahead.",
    "lift": "The tiles stay where they are, so remember them. Land on an orange leaf for a "
    "truffle, or on a clover for another go. Other pigs are jumped, and not counted.",
    "choose": "Taking a truffle ends your turn. Going again leaves it for someone else.",
    "swap": "Everyone sees which piles you swap, but only those who keep track gain by it.",
}


class TrufflesWords(Words[TrufflesOptions, TrufflesState]):
    def deed(self, move: Move) -> str:
        match move:
            case moves.PlacePig(oak):
                return f"start by the {OAK_NAMES[oak]} oak"
            case moves.LiftPile(pile):
                return f"lift the {SLOT_NAMES[pile]} pile"
            case moves.TakeTruffle(dots):
                return f"take the {dots}-dot truffle"
            case moves.TakeHiddenTruffle():
                return "take a truffle"
            case moves.GoAgain():
                return "leave the truffles for another go"
            case moves.SwapPiles(first, second):
                return f"swap the {SLOT_NAMES[first]} and {SLOT_NAMES[second]} piles"
            case moves.KeepPiles():
                return "leave the piles as they are"
        raise NotImplementedError(move)

    def made(self, move: Move) -> str:
        takes = isinstance(move, moves.TakeTruffle | moves.TakeHiddenTruffle)
        return "sniff among the roots" if takes else self.deed(move)

    def sentence(self, fact: Fact) -> str:
        voice = self.voice
        match fact:
            case facts.TrufflesDealt(oaks):
                dealt = (f"{OAK_NAMES[oak]} {spelled(tiles)}" for oak, tiles in enumerate(oaks))
                return f"The oaks get their truffles: {', '.join(dealt)}."
            case facts.AcornRevealed(pile, acorns):
                return f"The {SLOT_NAMES[pile]} tile shows {counted(acorns, 'acorn')}."
            case facts.PigMoved(seat, _, _, ground, again):
                return voice.does(seat, f"trot {_GROUNDS[ground]}{', for another go' * again}")
            case facts.TruffleTaken(seat, oak, _, dots):
                tile = "face-down" if dots is UNSET else f"{dots}-dot"
                return voice.does(seat, f"take a {tile} truffle from the {OAK_NAMES[oak]} oak")
            case facts.LastRoundBegan(seat):
                return f"{voice.does(seat, 'have all four truffles')} This round is the last."
            case facts.TrufflesShown(baskets):
                shown = (f"{spelled(tiles)} for {voice.whom(s)}" for s, tiles in enumerate(baskets))
                return f"All truffles are turned over: {', '.join(shown)}."
        raise NotImplementedError(fact)

    def board(self, state: TrufflesState) -> list[str]:
        lines = [f"Turn {state.turn}{', last round' * state.last_round}", *_path(state)]
        lines.append("Pigs run to the right. + is a clover, A to D are oaks.")
        for oak, tiles in enumerate(state.oaks):
            lines.append(f"{'ABCD'[oak]}  The {OAK_NAMES[oak]} oak: {_tiles(tiles)}")
        if state.open_acorns is not None:
            shown = counted(state.open_acorns, "acorn")
            lines.append(f"The {SLOT_NAMES[state.open_slot]} tile lies open: {shown}")
        for pig in state.pigs:
            lines.append(f"{pig.seat + 1}  {self.voice.label(pig.seat)}: {_tiles(pig.truffles)}")
        return lines

    def goal(self, state: TrufflesState | None) -> str:
        goal = "Collect truffles with 1, 2, 3 and 4 dots."
        if self.options.expert:
            goal = "Expert: truffles lie face down, and the most dots win."
        elif state is not None and state.last_round and state.phase != "over":
            goal = "Last round: all who end it with four truffles win."
        return goal + " Clever: whoever takes one may swap two piles." * self.options.clever

    def prompt(self, state: TrufflesState, legal: Sequence[Move]) -> str:
        return _PROMPTS[state.phase]

    def lesson(self, state: TrufflesState) -> str:
        return _LESSONS[state.phase]

    def within_reach(self, state: TrufflesState) -> Iterator[Move]:
        if state.phase == "place":
            yield from map(moves.PlacePig, range(len(state.oaks)))
        elif state.phase == "lift":
            yield moves.LiftPile(state.open_slot)
        elif state.phase == "choose" and self.voice.you is not None:
            own = state.pigs[self.voice.you].truffles.dots
            yield from map(moves.TakeTruffle, () if self.options.expert else own or ())


def spelled(tiles: Sequence[int]) -> str:
    return " ".join(map(str, tiles)) or "none"


def _tiles(tiles: TruffleTiles) -> str:
    return f"{tiles.count} face down" if tiles.dots is None else spelled(tiles.dots)


def _path(state: TrufflesState) -> list[str]:
    """Each stretch of the path, under the pigs that stand on it."""
    board = state.board
    ground = dict.fromkeys(board.clovers, "+") | dict(zip(board.leaves, "ABCD", strict=True))
    pigs = {pig.space: str(pig.seat + 1) for pig in state.pigs}
    stretches = -(-board.spaces // _SPACES_A_LINE)
    length = -(-board.spaces // stretches)
    lines = []
    for start in range(0, board.spaces, length):
        spaces = range(start, min(start + length, board.spaces))
        lines.append(f"Pigs  {' '.join(pigs.get(space, ' ') for space in spaces)}".rstrip())
        lines.append(f"Path  {' '.join(ground.get(space, '.') for space in spaces)}")
    return lines
