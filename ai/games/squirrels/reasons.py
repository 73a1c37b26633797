"""Why one line of Sneaky Squirrels beats another."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from drey.ai.coach import Moves, Reason
from drey.ai.games.squirrels.turns import Turn, cell_name, gap, members
from drey.ai.games.squirrels.v1.imagined import ImaginedPark
from drey.ai.games.squirrels.v1.instincts import EARLY, LAST_ROUND, LATE, TREAT, UNTOUCHED
from drey.domain.advice import Theme
from drey.domain.games.bits import holds, size_of
from drey.domain.games.squirrels import codes, rules
from drey.domain.games.squirrels.codes import target_of, verb_of
from drey.domain.games.squirrels.game import Squirrels
from drey.domain.games.squirrels.grid import NOWHERE
from drey.domain.games.squirrels.pieces import ENOUGH
from drey.domain.voice import a, counted

_HANDS_ARE_LOST = "Hands are lost when fall ends."
_WHEN = {
    LAST_ROUND: "in the last round of fall, when the best food goes in",
    LATE: "in the last round but one of fall",
    EARLY: "early in fall",
}
_BETTER_ODDS = 0.15
"""How much more nutrition one unknown card must promise than another."""


def reasons(
    game: Squirrels, worlds: Sequence[ImaginedPark], better: Moves, worse: Moves
) -> Iterator[Reason]:
    park = worlds[0]
    lines = _Lines(worlds, Turn(game, park, better), Turn(game, park, worse))
    if park.phase == rules.BURYING:
        yield from lines.of_burying()
    elif park.phase == rules.DISCARDING:
        yield from lines.of_discarding()
    yield from lines.of_eating() if park.winter else lines.of_storing()
    yield from lines.of_acting()
    yield from lines.of_gambling()
    yield from lines.of_guarding()
    yield from lines.of_standing()
    yield from lines.of_keeping_options()


class _Lines:
    def __init__(self, worlds: Sequence[ImaginedPark], good: Turn, poor: Turn) -> None:
        self._worlds, self._park, self._good, self._poor = worlds, worlds[0], good, poor
        self._worth = self._park.instincts.worth
        self._is_last_round = self._park.rounds_left() == 0

    def of_burying(self) -> Iterator[Reason]:
        good, poor = self._good, self._poor
        right, wrong = target_of(good.moves[0]), target_of(poor.moves[0])
        richer = self._worth[right] > self._worth[wrong]
        gain = f"store {self._worth[right]} nutrition"
        if richer and self._is_last_round:
            loss = f"stores {self._worth[wrong]}. {_HANDS_ARE_LOST}"
            reason = Reason("gathering", f"{good.name} would {gain}. {poor.name} {loss}")
            yield reason._replace(is_plain=self._park.actions_left == 0)
        elif richer:
            loss = f"stores {self._worth[wrong]}, and only what is buried can be eaten"
            yield Reason("gathering", f"{good.name} would {gain}. {poor.name} {loss}.")
        else:
            kept = f"keep your {good.card(wrong)} safe in hand, for a better place or time"
            yield Reason("hand", f"{good.name} would {kept}. {poor.name} leaves it to be dug up.")

    def of_discarding(self) -> Iterator[Reason]:
        good, poor = self._good, self._poor
        spare, thrown = (
            sorted(codes.cards_of(target_of(turn.moves[0])), key=lambda card: -self._worth[card])
            for turn in (good, poor)
        )
        for one, other in zip(spare, thrown, strict=True):
            if self._worth[other] > self._worth[one]:
                kept = f"keep {a(good.card(other))} to bury"
                text = f"{good.name} would {kept}. {poor.name} keeps {a(good.card(one))} instead."
                yield Reason("hand", text, is_plain=self._worth[other] >= TREAT)

    def of_eating(self) -> Iterator[Reason]:
        good, poor, park = self._good, self._poor, self._park
        if good.meal:
            meal = f"turn up {self._cache(park, good.reopens[0])}"
            if good.survives and not poor.survives:
                gain = f"{meal}, which is enough to survive on"
                yield self._said("finishing", gain, self._dig(poor), is_plain=True)
            elif poor.meal is None or poor.meal < good.meal:
                yield self._said("memory", meal, self._dig(poor))
            elif poor.reopens != good.reopens and holds(good.rivals_can_dig(), good.reopens[0]):
                yield self._said("defense", f"{meal}, before a rival can", self._dig(poor))
        elif poor.meal is not None and good.gamble != NOWHERE:
            need, digs = ENOUGH - park.mover().nutrition, counted(park.rounds_left() + 1, "dig")
            gain = self._trying(good.gamble)
            if poor.meal == 0:
                yield self._said("memory", gain, self._dig(poor), is_plain=True)
            elif poor.meal * (park.rounds_left() + 1) < need:
                yield self._said(
                    "odds", gain, f"{self._dig(poor)}, and you need {need} from {digs}"
                )
            else:
                yield self._said("odds", f"{gain}, and save your cache for later", self._dig(poor))

    def of_storing(self) -> Iterator[Reason]:
        good, poor = self._good, self._poor
        best = poor.best_held()
        if self._is_last_round and self._worth[best] >= TREAT and poor.ends:
            if good.gamble != NOWHERE or good.stored() > poor.stored():
                loss = f"leaves it in your hand. {_HANDS_ARE_LOST[:-1]}"
                gain = f"let you bury your {good.card(best)}"
                yield self._said("gathering", gain, loss, is_plain=poor.moves == (codes.END_TURN,))
        elif good.stored() > poor.stored():
            cell = next(c for c in good.caches(TREAT) if self._differs_at(c))
            if cell in good.reopens:
                gain = f"store {a(good.card(good.end.buried[cell]))} for the winter"
                yield self._said("gathering", gain, "does not")
            else:
                gain = f"leave {self._cache(good.end, cell)} in the ground"
                yield self._said("gathering", gain, "leads to digging it up again")
        elif self._worth[good.best_held()] > max(self._worth[best], 1) and good.reopens:
            gain = f"take your {good.card(good.best_held())} back, to hide it in a safer place"
            yield self._said("defense", gain, "leaves it where it is")

    def of_acting(self) -> Iterator[Reason]:
        good, poor, park = self._good, self._poor, self._park
        unused = poor.end.actions_left if poor.ends else 0
        if unused > (good.end.actions_left if good.ends else 0):
            what = "your dig" if park.winter else counted(unused, "action")
            yield self._said("tempo", self._finding(good), f"leaves {what} unused")
        if park.winter:
            return
        if poor.reopens and not good.reopens and not good.ends:
            known = self._cache(poor.end, poor.reopens[0], "card")
            yield self._said("memory", self._finding(good), f"spends an action on {known}")
        best = good.best_held()
        if good.forages and not poor.forages:
            held = f", and you hold nothing better than {a(good.card(best))}"
            gain = "show you two new cards" + held * (self._worth[best] < TREAT)
            yield self._said("gathering", gain, "shows none" if poor.ends else "leads to just one")
        elif poor.forages and good.gamble != NOWHERE:
            gain = f"{self._trying(good.gamble)}, and make a cache that you know"
            forages = "" if verb_of(poor.moves[0]) == codes.FORAGE else "leads to foraging, which "
            yield self._said("gathering", gain, f"{forages}buries nothing")

    def of_gambling(self) -> Iterator[Reason]:
        right, wrong = self._good.gamble, self._poor.gamble
        if NOWHERE in (right, wrong) or right == wrong:
            return
        high, low = (
            fmean(int(self._worth[w.buried[c]]) for w in self._worlds) for c in (right, wrong)
        )
        if high - low >= _BETTER_ODDS and {self._kind(right), self._kind(wrong)} != {UNTOUCHED}:
            is_theft = self._kind(right) != UNTOUCHED
            gain, loss = self._trying(right), self._dig(self._poor)
            if self._kind(right) == self._kind(wrong):
                gain += ", and which the rival's play since suggests is good"
            yield self._said("deduction" if is_theft else "odds", gain, f"{loss}, a poorer bet")

    def of_guarding(self) -> Iterator[Reason]:
        good, poor = self._good, self._poor
        if good.ends and good.cell != poor.cell and good.cell in good.caches(TREAT):
            gain = f"guard {self._cache(good.end, good.cell)}, as nobody digs under a squirrel"
            yield self._said("defense", gain, "leaves it open")
        if self._park.winter or NOWHERE in (good.gamble, poor.gamble):
            return
        far, near = good.gap_to_rivals(good.gamble), good.gap_to_rivals(poor.gamble)
        if far is not None and near is not None and far > near:
            gain = f"make a cache {counted(far, 'step')} from the nearest rival"
            yield self._said("defense", gain, f"makes one {counted(near, 'step')} from a rival")

    def of_standing(self) -> Iterator[Reason]:
        good, poor = self._good, self._poor
        if good.cell == poor.cell or (self._park.winter and self._is_last_round):
            return
        for cell in good.caches(TREAT):
            near, far = gap(good.cell, cell), gap(poor.cell, cell)
            if near < far and cell not in good.reopens:
                gain = f"keep you {self._away(near)} {self._cache(good.end, cell)}"
                yield self._said("position", gain, f"leaves you {self._away(far)} it")
        fresh = good.end.grounds[LAST_ROUND] & ~good.end.caches[good.seat]
        for cell in members(fresh & good.can_dig() & ~poor.can_dig()):
            yield self._said("position", f"keep you in reach of {self._ground(cell)}", "does not")
        theirs = good.end.filled & ~good.end.caches[good.seat] & ~good.end.grounds[UNTOUCHED]
        more, fewer = (size_of(theirs & turn.can_dig()) for turn in (good, poor))
        if good.ends and more > fewer:
            gain = f"keep you in reach of {counted(more, 'card')} that a rival has buried"
            yield self._said("position", gain, f"keeps you in reach of {fewer or 'none'}")

    def of_keeping_options(self) -> Iterator[Reason]:
        """Lesser differences, for lines that the weightier ones do not tell apart."""
        good, poor = self._good, self._poor
        more, fewer = good.end.moves_left, poor.end.moves_left
        if not good.ends and not poor.ends and more > fewer:
            gain = f"keep {counted(more, 'step')} for when you have seen what you find"
            yield self._said("tempo", gain, f"keeps {fewer or 'none'}")
        if good.gamble != NOWHERE and (
            poor.gamble == NOWHERE or self._kind(good.gamble) != self._kind(poor.gamble)
        ):
            yield self._said("odds", self._trying(good.gamble), self._dig(poor))
        for cell in good.caches(1):
            if gap(good.cell, cell) < gap(poor.cell, cell):
                gain = f"keep you nearer to {self._cache(good.end, cell)}"
                yield self._said("position", gain, "takes you further from it")
        if NOWHERE not in (good.gamble, poor.gamble) and not self._park.winter:
            more, fewer = (size_of(self._park.grid.beside(t.gamble)) for t in (good, poor))
            if more > fewer:
                gain = f"make a cache that you can get at from {more} sides"
                yield self._said("position", gain, f"makes one with {fewer}")
        more, fewer = size_of(good.can_dig()), size_of(poor.can_dig())
        if more > fewer:
            gain = f"leave {counted(more, 'card')} within reach of your next turn"
            yield self._said("position", gain, f"leaves {fewer}")
        ours, theirs = good.gap_to_rivals(good.cell), poor.gap_to_rivals(poor.cell)
        if ours is not None and theirs is not None and ours != theirs:
            aim = "with more cards to yourself" if ours > theirs else "and so near its caches"
            gain = f"leave you {self._away(ours)} the nearest rival, {aim}"
            yield self._said("position", gain, f"leaves you {self._away(theirs)} one")

    def _said(self, theme: Theme, gain: str, loss: str, *, is_plain: bool = False) -> Reason:
        return Reason(theme, f"{self._good.told} would {gain}. {self._poor.name} {loss}.", is_plain)

    def _dig(self, turn: Turn) -> str:
        """What the worse line's dig comes to."""
        leads = "" if verb_of(turn.moves[0]) == codes.DIG else "at best "
        if turn.reopens:
            return f"{leads}turns up {self._cache(self._park, turn.reopens[0])}"
        if turn.gamble == NOWHERE:
            return "leads to no dig"
        return f"{leads}gambles on {self._ground(turn.gamble)}"

    def _finding(self, turn: Turn) -> str:
        if turn.forages:
            return "show you two new cards"
        if turn.gamble != NOWHERE:
            return self._trying(turn.gamble)
        return f"reopen {self._cache(turn.end, turn.reopens[0], 'card')}"

    def _differs_at(self, cell: int) -> bool:
        good, poor = self._good.end, self._poor.end
        return cell not in self._poor.caches(0) or good.worth_at(cell) > poor.worth_at(cell)

    def _cache(self, park: ImaginedPark, cell: int, name: str | None = None) -> str:
        return f"your {name or self._good.card(park.buried[cell])} at {cell_name(cell)}"

    def _kind(self, cell: int) -> int:
        return next(kind for kind, cells in enumerate(self._park.grounds) if holds(cells, cell))

    def _ground(self, cell: int) -> str:
        if self._kind(cell) == UNTOUCHED:
            return f"{cell_name(cell)}, where nobody has dug"
        return f"{cell_name(cell)}, where a rival buried a card {_WHEN[self._kind(cell)]}"

    def _trying(self, cell: int) -> str:
        if self._kind(cell) == UNTOUCHED:
            return "try a cell where nobody has dug"
        return f"take the card that a rival buried there {_WHEN[self._kind(cell)]}"

    def _away(self, steps: int) -> str:
        return f"{counted(steps, 'step')} from" if steps else "on top of"
