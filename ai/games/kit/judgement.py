"""How the bots of any kit game play imagined games, and what they make of the outcome."""

from drey.domain.games.dice import Dice
from drey.domain.games.kit.errors import GameFailed
from drey.domain.games.kit.piles import EVERYONE, eyes_of
from drey.domain.games.kit.play import Play, line_of
from drey.domain.games.kit.rules import Rules
from drey.domain.games.position import OVER
from drey.domain.terms import Seat

_WHIMS = 0.1
"""How often an imagined player ignores the author's `greedy`, which real rivals need not follow."""
_DUEL, _CROWD = (0.3, 4.0), (0.9, 8.0)
"""The part of a reward that goes by the lead and not the win, and what lead counts as clear.

Imagined rivals score less than real ones, so among several of them a win comes too cheaply.
"""


class Judgement:
    def greedy(self, play: Play, dice: Dice) -> int:
        advised = _advised(play)
        return _any_move(play, dice) if advised is None else advised

    def rollout_move(self, play: Play, dice: Dice) -> int:
        if type(play.rules).greedy is Rules.greedy or dice.fraction() < _WHIMS:
            return _any_move(play, dice)
        return self.greedy(play, dice)

    def prior(self, play: Play, move: int) -> float:
        return 0.0

    def outlook(self, play: Play) -> int:
        """The seat's secrets. What everyone sees mostly follows from the moves in the tree."""
        eyes = eyes_of(play.to_move)
        secrets = [
            face
            for pile in play.rules._tabletop.piles
            if pile._open_to == eyes
            for face, _, _ in pile._pieces
        ]
        return play.outlooks.setdefault(tuple(secrets), len(play.outlooks))

    def reward(self, play: Play, seat: Seat) -> float:
        scores = play.rules.scores
        worth, clear_lead = _DUEL if len(scores) == 2 else _CROWD
        lead = scores[seat] - (sum(scores) - scores[seat]) / (len(scores) - 1)
        standing = 0.5 + 0.5 * lead / (abs(lead) + clear_lead)
        if play.to_move != OVER:
            return standing
        won = float(seat in play.winners)
        if not play.rules._is_won_on_points:
            return won
        return won + worth * (standing - won)


def _any_move(play: Play, dice: Dice) -> int:
    codes = play.legal_codes()
    return codes[dice.below(len(codes))]


def _advised(play: Play) -> int | None:
    rules, codes, moves = play.rules, play.legal_codes(), play.codes.moves
    rules._tabletop.eyes = eyes_of(play.to_move)
    try:
        move = rules.greedy(play.to_move, [moves[code] for code in codes])
        code = None if move is None else play.codes.codes.get(move, -1)
    except Exception as error:
        raise play.failure(error) from error
    finally:
        rules._tabletop.eyes = EVERYONE
    if code is not None and code not in codes:
        explanation = f"`greedy` chose {move!r}, which is not among the legal moves"
        raise GameFailed(rules.name, explanation, line_of(type(rules), "greedy"))
    return code
