"""What a rival's move says of their hand: who does not follow suit has none."""

from msgspec.structs import astuple

from drey.ai.games.kit.shadow import UNKNOWN, rule_out
from drey.domain.games.kit.dealer import Dealer
from drey.domain.games.kit.errors import RulesError
from drey.domain.games.kit.moves import Move, face_down_fields, sealed
from drey.domain.games.kit.piles import Hand
from drey.domain.games.kit.play import offered
from drey.domain.games.kit.rules import Rules, copy_of


def infer(rules: Rules, move: Move) -> None:
    """Narrows the mover's unknown cards in a shadow game, before the move is made there."""
    seat, box = rules.to_move, rules._tabletop.box
    unsure = [
        pile
        for pile in rules._tabletop.piles
        if pile._label.owner == seat and pile._open_to
        if any(piece[0] == UNKNOWN for piece in pile._pieces)
    ]
    faces = sorted(set(box.cards))
    for hand in unsure:
        if not isinstance(hand, Hand):
            continue
        if len(unsure) == 1 and not face_down_fields(type(move)):
            rule_out(hand, _forbidding(copy_of(rules, Dealer()), hand._index, move, faces))
        if type(rules).rules_out is not Rules.rules_out:
            trial, seen = copy_of(rules, Dealer()), sealed(move, seat)
            rule_out(hand, [face for face in faces if trial.rules_out(seat, seen, box.faces[face])])


def _forbidding(trial: Rules, index: int, move: Move, faces: list[int]) -> list[int]:
    """The faces of which one card, in a hand that allows the move, would forbid it."""
    if not _reads_a_secret(trial):
        return []
    hand, numbers = trial._tabletop.piles[index], trial._tabletop.box.numbers
    known = [piece for piece in hand._pieces if piece[0] != UNKNOWN]
    others = len(hand) - len(known) - 1

    def allows(face: int, filler: int) -> bool:
        filling = [(face, hand._open_to, 0)] + [(filler, hand._open_to, 0)] * others
        hand._pieces = sorted(known + filling)
        return move in offered(trial)

    named = [numbers[value] for value in astuple(move) if value in numbers]
    try:
        filler = next((face for face in named + faces if allows(face, face)), None)
        return [] if filler is None else [face for face in faces if not allows(face, filler)]
    except Exception:  # No real game has such hands, so the rules need not cope with them.
        return []


def _reads_a_secret(trial: Rules) -> bool:
    try:
        list(trial.legal_moves(trial.to_move))
    except RulesError:
        return True
    return False
