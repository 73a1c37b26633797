"""How any kit game reads."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any, ClassVar, cast

from msgspec import UNSET

from drey.domain.games.kit import moves, shapes
from drey.domain.games.kit.moves import as_sent, spelled, verb_of
from drey.domain.games.kit.shapes import KitState, PileName, PileView, Sighting
from drey.domain.games.words import Words
from drey.domain.shapes import Fact, Move
from drey.domain.voice import capitalised, counted, listed

_MOST_NAMED = 13
_SEAT = re.compile(r"\b[Ss]eat ([0-9])\b")
HIDDEN_CARD = "a hidden card"


class KitWords(Words[Any, KitState]):
    summary: ClassVar[str]
    """The first paragraph of the rules."""
    tips: ClassVar[str]
    """What the docstrings of its moves say."""

    def deed(self, move: Move) -> str:
        return self._with_names(words_of(move))

    def sentence(self, fact: Fact) -> str:
        voice = self.voice
        match fact:
            case shapes.CardsMoved(source=source, target=target):
                things, origin = _things(fact, source), self._pile(source)
                if target.kind == "hand" and target.owner is not None:
                    return voice.does(target.owner, f"get {things} from {origin}")
                verb = "goes" if fact.count == 1 else "go"
                return capitalised(f"{things} {verb} from {origin} to {self._pile(target)}.")
            case shapes.FacesShown(pile=pile, viewers=[seat]):
                return voice.does(seat, f"look at {_things(fact, pile)} in {self._pile(pile)}")
            case shapes.FacesShown(pile=pile) if pile.owner is not None and pile.kind != "pile":
                return voice.does(pile.owner, f"show {_things(fact, pile)}")
            case shapes.FacesShown(pile=pile):
                return capitalised(f"{self._pile(pile)} shows {_things(fact, pile)}.")
            case shapes.DiceRolled(pile=pile) if pile.owner is not None:
                return voice.does(pile.owner, f"roll {_things(fact, pile)}")
            case shapes.DiceRolled(pile=pile):
                return f"The roll is {_things(fact, pile)}."
            case shapes.Announced(seat, text):
                text = self._with_names(text)
                return capitalised(text) if seat is None else voice.does(seat, text)
        return " ".join(
            voice.does(seat, f"{'gain' if change > 0 else 'lose'} {counted(abs(change), 'point')}")
            for seat, change in enumerate(cast("shapes.ScoresChanged", fact).changes)
            if change
        )

    def board(self, state: KitState) -> list[str]:
        lines = [capitalised(_laid_out(pile)) for pile in state.piles if pile.owner is None]
        lines += [capitalised(_counter(name, value)) for name, value in state.counters.items()]
        for seat, score in enumerate(state.scores):
            own = [_counter(name, values[seat]) for name, values in state.seat_counters.items()]
            lines.append(f"{self.voice.label(seat)}: {', '.join([f'score {score}', *own])}")
            lines += [f"  {_laid_out(pile)}" for pile in state.piles if pile.owner == seat]
        return lines

    def goal(self, state: KitState | None) -> str:
        return self.summary

    def prompt(self, state: KitState, legal: Sequence[Move]) -> str:
        kinds = dict.fromkeys(type(move) for move in legal)
        deeds = (verb_of(kind) + " a card" * ("card" in kind.__struct_fields__) for kind in kinds)
        return capitalised(f"{listed(deeds, 'or')}.")

    def lesson(self, state: KitState) -> str:
        return self.tips

    def _with_names(self, text: str) -> str:
        """An author knows seats by their numbers alone."""
        names = self.voice.names
        return _SEAT.sub(lambda it: names[int(it[1])] if int(it[1]) < len(names) else it[0], text)

    def _pile(self, pile: PileName) -> str:
        return f"{'the' if pile.owner is None else self.voice.whose(pile.owner)} {pile.name}"


def words_of(move: Move) -> str:
    sent = as_sent(move, HIDDEN_CARD)
    try:
        return str(sent.words())
    except Exception:  # Plainer words are better than a table that cannot be shown.
        return moves.Move.words(sent)


def _things(fact: Sighting, pile: PileName) -> str:
    if fact.faces is not UNSET and 0 < fact.count <= _MOST_NAMED:
        return listed(map(str, fact.faces))
    if pile.kind == "dice":
        return "a die" if fact.count == 1 else f"{fact.count} dice"
    return {0: "no such card", 1: "a card"}.get(fact.count) or f"{fact.count} cards"


def _counter(name: str, value: object) -> str:
    return f"{name.replace('_', ' ')} {spelled(value)}"


def _laid_out(pile: PileView) -> str:
    return f"{pile.name}: {faces_in_words(pile.faces)}"


def faces_in_words(faces: Iterable[object]) -> str:
    runs = [(is_hidden, list(run)) for is_hidden, run in groupby(faces, lambda face: face is None)]
    parts = [f"{len(run)} hidden" if is_hidden else spelled(run) for is_hidden, run in runs]
    return ", ".join(parts) or "empty"
