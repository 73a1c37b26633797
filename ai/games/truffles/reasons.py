"""Why one line of Trüffeln Schnüffeln beats another."""

from collections.abc import Iterator

from drey.ai.coach import Moves, Reason
from drey.ai.games.truffles.v1.greedy import GreedyPlayer
from drey.ai.games.truffles.v1.worlds import ImaginedForest, imagined, tiles_of
from drey.domain.advice import Theme
from drey.domain.games.bits import holds, including
from drey.domain.games.truffles import rules
from drey.domain.games.truffles.board import BARE, OAKS, SLOTS
from drey.domain.games.truffles.words import OAK_NAMES, SLOT_NAMES
from drey.domain.voice import capitalised, counted, listed


class _Turn:
    """A line played out. `end` is where it leads, or where it comes to an unseen pile."""

    def __init__(self, forest: ImaginedForest, moves: Moves) -> None:
        self.seat, self.end = forest.to_move, forest.copy()
        self.name = capitalised(_named(forest, moves[0]))
        self.lifts: list[int] = []
        self.guess: int | None = None
        for move in moves:
            if self.end.phase == rules.LIFTING:
                if not holds(forest.seen, slot := move - rules.LIFT_PILE):
                    self.guess = slot
                    break
                self.lifts.append(slot)
            self.end.apply(move)
        self.takes = tiles_of(self.end, self.seat) > tiles_of(forest, self.seat)
        later = self.lifts[1:] if forest.phase == rules.LIFTING else self.lifts
        piles = [f"the {SLOT_NAMES[slot]} pile" for slot in later]
        if self.guess is not None and len(moves) > 1:
            piles.append("an unseen pile")
        self.told = self.name + (f", then {listed(piles, 'and then')}," if piles else "")

    def hits(self) -> int:
        """How many of the unseen tiles would make its guess sure of a truffle."""
        if self.guess is None:
            return 0
        found = 0
        for slot in _unseen(self.end):
            forest = self.end.copy()
            if slot != self.guess:
                forest.swap_piles(slot, self.guess)
            forest = imagined(forest, including(forest.seen, self.guess))
            player = GreedyPlayer(forest, wary=False)
            found += player.is_sure_of_a_truffle(rules.LIFT_PILE + self.guess)
        return found

    def ways(self, seat: int) -> int:
        """How many known piles would begin a sure way to a truffle for a pig, as all now stand."""
        forest = self.end.copy()
        is_next = forest.to_move == seat
        forest.to_move, forest.phase = seat, rules.LIFTING
        player = GreedyPlayer(forest, wary=False)
        slots = [slot for slot in range(SLOTS) if not is_next or slot != forest.open_slot]
        return sum(player.is_sure_of_a_truffle(rules.LIFT_PILE + slot) for slot in slots)

    def distance(self) -> int | None:
        """How many spaces on lies the next oak with a truffle for the seat."""
        forest, spaces = self.end, self.end.board.spaces
        ahead = ((forest.pigs[self.seat] + gap) % spaces for gap in range(1, spaces + 1))
        fruitful = forest.fruitful[self.seat]
        return next((gap for gap, space in enumerate(ahead, 1) if holds(fruitful, space)), None)

    def oaks_for(self, seat: int) -> int:
        return sum(self.end.can_take(seat, oak) for oak in range(OAKS))


_Differences = Iterator[tuple[Theme, str, str]]
"""What the better line would do, and what the worse one does."""


def reasons(
    forest: ImaginedForest, shown: set[int], better: Moves, worse: Moves
) -> Iterator[Reason]:
    """`shown` are the slots whose tiles have been in sight."""
    good, poor = _Turn(forest, better), _Turn(forest, worse)
    deduced = [slot for slot in good.lifts if slot not in shown]
    tiles = [_tile(forest, slot, shown) for slot in dict.fromkeys(good.lifts[:1] + deduced)]
    for theme, gain, loss in _differences(forest, good, poor):
        is_deduced = bool(deduced) and theme in ("memory", "finishing")
        text = " ".join([f"{good.told} would {gain}. {poor.name} {loss}.", *tiles])
        yield Reason("deduction" if is_deduced else theme, text)


def _differences(forest: ImaginedForest, good: _Turn, poor: _Turn) -> _Differences:
    if good.takes and not poor.takes:
        yield from _of_taking(good, poor)
    if good.guess is not None or poor.guess is not None:
        yield from _of_guessing(good, poor)
        return
    rival = good.end.to_move
    goes_on = forest.phase != rules.PLACING and good.end.phase == poor.end.phase == rules.LIFTING
    if goes_on and good.ways(rival) == 0 < poor.ways(rival):
        yield "attack", "leave the next pig with no known way to a truffle", "leaves it one"
    yield from _of_standing(good, poor)
    yield from _of_oaks(good, poor)
    if good.lifts or poor.lifts:
        # Nothing tells the two apart within a turn, so this says what the later ones turn on.
        gain = f"leave you {_ending(good)}, and that pays off in later turns"
        yield "foresight", gain, f"leaves you {_ending(poor)}"


def _of_taking(good: _Turn, poor: _Turn) -> _Differences:
    loss = "does not" if poor.guess is None else "is a gamble"
    if good.end.has_set(good.seat):
        yield "finishing", "complete your set", loss
    elif good.lifts:
        yield "memory", "get you a truffle this turn", loss
    else:
        yield "gathering", "make sure of it", "gives it up"


def _of_guessing(good: _Turn, poor: _Turn) -> _Differences:
    unseen = f"of the {len(_unseen(good.end))} unseen tiles"
    if good.guess is not None and good.hits() > poor.hits() and not poor.takes:
        gain = f"reach a truffle with {good.hits()} {unseen}"
        yield "odds", gain, f"does with {poor.hits() or 'none'}"
    elif good.guess is None:
        loss = f"rests on a guess, which reaches a truffle with {poor.hits() or 'none'} {unseen}"
        yield "odds", f"leave you {_footing(good)}", loss
    elif poor.guess is None:
        gain = "show you a new tile, and may carry you somewhere better"
        yield "odds", gain, f"is sure to leave you {_footing(poor)}"
    elif (near := good.distance()) and (far := poor.distance()) and near != far:
        gain = f"make the guess from {counted(near, 'space')} before a truffle"
        yield "position", gain, f"makes it from {far}"


def _of_standing(good: _Turn, poor: _Turn) -> _Differences:
    more, fewer = good.ways(good.seat), poor.ways(good.seat)
    if more > fewer and not good.end.has_set(good.seat):
        gain = f"leave you {counted(more, 'way')} to a truffle next turn"
        spoiled = ", which a rival can spoil" if fewer == 1 else ""
        yield "position", gain, f"leaves {fewer or 'none'}{spoiled}"
    near, far = good.distance(), poor.distance()
    if near and far and near < far and fewer == 0:
        yield "position", f"leave you {_footing(good)}", f"leaves you {far}"


def _of_oaks(good: _Turn, poor: _Turn) -> _Differences:
    seat, rival = good.seat, good.end.seat_after(good.seat)
    if good.takes and poor.takes and good.oaks_for(seat) > poor.oaks_for(seat):
        gain = f"leave {counted(good.oaks_for(seat), 'oak')} with a truffle that you lack"
        yield "gathering", gain, f"leaves {poor.oaks_for(seat)}"
    if good.oaks_for(rival) < poor.oaks_for(rival):
        oaks = counted(good.oaks_for(rival), "oak")
        gain = f"leave the next pig {oaks} with a truffle that it lacks"
        yield "attack", gain, f"leaves it {poor.oaks_for(rival)}"
    if good.end.to_move == poor.end.to_move == rival and good.ways(rival) < poor.ways(rival):
        gain = f"leave the next pig {counted(good.ways(rival), 'way')} to a truffle"
        yield "attack", gain, f"leaves it {poor.ways(rival)}"
    if good.takes and poor.takes and _lacked(good) != _lacked(poor):
        gain = f"leave you looking for {_lacked(good)}, which suits the oaks ahead"
        yield "foresight", gain, f"leaves you looking for {_lacked(poor)}"


def _ending(turn: _Turn) -> str:
    return f"{_footing(turn)}, with the {turn.end.acorns[turn.end.open_slot]}-acorn tile open"


def _footing(turn: _Turn) -> str:
    gap = turn.distance()
    if gap is None:
        return "on an orange leaf" if turn.end.oak_beside(turn.seat) != BARE else "on the path"
    return f"{counted(gap, 'space')} before your next truffle"


def _lacked(turn: _Turn) -> str:
    dots = range(rules.FEWEST_DOTS, rules.MOST_DOTS + 1)
    return listed(f"a {n}" for n in dots if not turn.end.tiles_with(turn.seat, n))


def _tile(forest: ImaginedForest, slot: int, shown: set[int]) -> str:
    pile, acorns = SLOT_NAMES[slot], counted(forest.acorns[slot], "acorn")
    if slot in shown:
        return f"You have seen that the {pile} pile hides {acorns}."
    return f"The other five tiles have been seen, so the {pile} pile must hide {acorns}."


def _unseen(forest: ImaginedForest) -> list[int]:
    return [slot for slot in range(SLOTS) if not holds(forest.seen, slot)]


def _named(forest: ImaginedForest, move: int) -> str:
    if forest.phase == rules.PLACING:
        return f"starting by the {OAK_NAMES[move - rules.PLACE_PIG]} oak"
    if forest.phase == rules.LIFTING:
        return f"lifting the {SLOT_NAMES[move - rules.LIFT_PILE]} pile"
    if move == rules.GO_AGAIN:
        return "going again"
    return (
        "taking a truffle" if forest.expert else f"taking the {move - rules.TAKE_DOTS}-dot truffle"
    )
