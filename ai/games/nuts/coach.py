"""Planning a turn of Hide Your Nuts: plays and placings, up to an attack or the discard."""

from collections.abc import Hashable, Iterator, Sequence

from drey.ai.coach import Coach, Moves, Reason
from drey.ai.games.nuts.reasons import reasons
from drey.ai.games.nuts.v1.knowledge import YardKnowledge
from drey.domain.games.nuts import codes, rules
from drey.domain.games.nuts.codes import action_of
from drey.domain.games.nuts.rules import Yard


class YardCoach(Coach[YardKnowledge, Yard]):
    breadth = 6
    chance = "The luck of the cards"

    def scale(self) -> str:
        return "Of 100 points, 80 are your chance to win, and 20 are your standing in the race."

    def may_reveal(self, position: Yard, move: int) -> bool:
        """What a rival answers or a pile brings comes with a change of the seat to move."""
        return position.phase == rules.ANSWERING or action_of(move) == codes.OFFER_TRADE

    def key(self, position: Yard, move: int) -> Hashable:
        seat = position.to_move
        row = [position.spot(seat, place) for place in range(position.laid[seat])]
        if action_of(move) not in (codes.HIDE_NUT, codes.DEFEND):
            row.sort()
        rivals = [
            position.spot(rival, place)
            for rival in range(position.seats)
            if rival != seat
            for place in range(position.laid[rival])
        ]
        return position.hands[seat], position.loose_nuts, tuple(row), tuple(rivals), move

    def has_won(self, position: Yard) -> bool:
        return position.has_won(self.knowledge.seat)

    def reasons(self, worlds: Sequence[Yard], better: Moves, worse: Moves) -> Iterator[Reason]:
        return reasons(worlds[0], better, worse)


COACH = YardCoach
