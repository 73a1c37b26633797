"""A kit game as the table sees it: the same typed face that a built-in game has."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, cast

from drey.domain.games.game import Game
from drey.domain.games.kit.dealer import Draw
from drey.domain.games.kit.moves import MoveCodes
from drey.domain.games.kit.piles import Pieces, Pile, eyes_of
from drey.domain.games.kit.play import Play, counters, unopened
from drey.domain.games.kit.position import KitPosition
from drey.domain.games.kit.rules import Rules
from drey.domain.games.kit.shapes import FACT_TYPES, Face, KitState, PileView
from drey.domain.games.kit.words import faces_in_words, words_of
from drey.domain.games.position import Note
from drey.domain.shapes import Fact, Move, Options
from drey.domain.terms import Names, Seat, Viewer
from drey.domain.voice import listed

_MOST_LISTED = 6


class KitGame(Game[Options, KitPosition]):
    rules: ClassVar[type[Rules]]
    codes: ClassVar[MoveCodes]
    rules_markdown: ClassVar[str]
    state_type: ClassVar[type[KitState]]

    fact_types = FACT_TYPES
    bots = "drey.ai.games.kit"
    encoding = "drey.kit.env.games.kit"

    @classmethod
    def rules_text(cls) -> str:
        return cls.rules_markdown

    def unopened(self, first_seat: Seat) -> Rules:
        return unopened(self.rules, self.seats, first_seat, self.options)

    def setup(self, first_seat: Seat) -> KitPosition:
        return KitPosition(Play.opened(self.unopened(first_seat), self.codes))

    def pile_name(self, position: KitPosition) -> str:
        return cast("Draw", position.play.draw).pile

    def item_name(self, position: KitPosition, item: int) -> str:
        return cast("Draw", position.play.draw).names[item]

    def code_of(self, move: Move) -> int:
        return self.codes.code_of(move)

    def known_code(self, move: Move) -> int | None:
        # A move that the rules never offered gets no code, or callers could fill the memory.
        return self.codes.codes.get(move) if type(move) in self.move_types else None

    def move_of(self, code: int) -> Move:
        return self.codes.moves[code]

    def check_move(self, position: KitPosition, move: Move) -> None:
        position.play.legal_codes()
        super().check_move(position, move)

    def objection(self, position: KitPosition, move: Move) -> str:
        legal = self.legal_moves(position)
        alike = [each for each in legal if type(each) is type(move)]
        if not alike:
            tags = dict.fromkeys(f"`{each.__struct_config__.tag}`" for each in legal)
            return f"the move now is {listed(tags, 'or')}"
        deeds = [words_of(each) for each in alike[:_MOST_LISTED]]
        more = [f"one of {len(alike) - len(deeds)} more"] if len(alike) > len(deeds) else []
        return f"the rules do not allow that now, but you may {listed([*deeds, *more], 'or')}"

    def narrate(self, position: KitPosition, notes: Sequence[Note]) -> Iterable[Fact]:
        return cast("Play", position.play).facts

    def state(self, position: KitPosition, viewer: Viewer) -> KitState:
        rules = cast("Play", position.play).rules
        piles = [_view_of(pile, viewer) for pile in rules._tabletop.piles]
        return self.state_type(piles, *counters(rules), [*rules.scores])

    def secrets(self, position: KitPosition, names: Names) -> list[str]:
        top, lines = cast("Play", position.play).rules._tabletop, []
        for pile in top.piles:
            if None in _view_of(pile, None).faces:
                owner = pile._label.owner
                faces = faces_in_words(top.box.faces[piece[0]] for piece in pile._pieces)
                whose = "The" if owner is None else f"{names[owner]}'s"
                lines.append(f"{whose} {pile._label.name}: {faces}")
        return lines


def _view_of(pile: Pieces, viewer: Viewer) -> PileView:
    eyes, names, label = eyes_of(viewer), pile._top.box.faces, pile._label
    faces: list[Face | None] = [
        names[face] if seen & eyes == eyes else None for face, seen, _ in pile._pieces
    ]
    if not isinstance(pile, Pile):
        # A hand is kept sorted, so the places of its hidden cards would tell what they are.
        faces.sort(key=lambda face: face is None)
    return PileView(label.kind, label.name, label.owner, faces)
