from typing import Annotated

from drey import Move, Options, Rules, between

WILD = 6
NAMES = {1: "one", 2: "two", 3: "three", 4: "four", 5: "five", 6: "six"}


class Bid(Move):
    """Claim that at least so many of all the dice show this face."""

    count: Annotated[int, between(1, 30)]
    face: Annotated[int, between(1, 6)]

    def words(self):
        ending = "" if self.count == 1 else "es" if self.face == 6 else "s"
        return f"bid {self.count} {NAMES[self.face]}{ending}"


class CallLiar(Move):
    """Doubt the last bid. All dice are shown."""


class LiarsDice(Rules):
    """Be the last with dice. Bid on what lies under all the cups, or call the last bid a lie.

    Everyone rolls in secret. A **bid** claims that at least so many of all the dice show a
    face, and sixes count as any face. Each bid names more dice than the last, or as many of a
    higher face.

    Instead of bidding you may **call liar**, and all dice are shown. If the bid was true you
    lose a die, and if not its bidder does. The loser opens the next round.
    """

    name, credit = "Liar's Dice", "Traditional"
    min_seats, max_seats = 2, 6
    moves = Bid, CallLiar
    horizon = 12

    class Options(Options):
        dice: Annotated[int, between(1, 5, "How many dice each player starts with.")] = 5
        sudden_death: bool = False

    def setup(self):
        self.cups = [self.new_dice(owner=seat) for seat in range(self.seats)]
        self.scores = [self.options.dice] * self.seats
        self.roll()

    def roll(self):
        for cup, count in zip(self.cups, self.scores, strict=True):
            cup.roll(count)
        self.bid = self._bid = self._bidder = None

    def legal_moves(self, seat):
        bids = ALL_BIDS[: 6 * sum(self.scores)]
        if self._bid is None:
            return bids
        return [*bids[6 * (self._bid.count - 1) + self._bid.face :], CallLiar()]

    def play(self, seat, move):
        if isinstance(move, Bid):
            self.bid, self._bid, self._bidder = move.words().removeprefix("bid "), move, seat
        else:
            self.show_down(seat)
        while not self.scores[self.to_move]:
            self.to_move = self.after(self.to_move)

    def show_down(self, caller):
        found = sum(matching(cup.show(), self._bid.face) for cup in self.cups)
        is_true = found >= self._bid.count
        self.announce(f"The bid was {self.bid}, and the table has {found}.")
        loser = self.to_move = caller if is_true else self._bidder
        self.scores[loser] -= self.scores[loser] if self.options.sudden_death else 1
        left = [seat for seat, dice in enumerate(self.scores) if dice]
        if len(left) == 1:
            self.end()
        else:
            self.roll()

    def greedy(self, seat, moves):
        """Expects a third of the others' dice to match a face, or a sixth to be sixes."""
        mine = list(self.cups[seat])
        others = sum(self.scores) - len(mine)
        expected = {f: matching(mine, f) + others / (6 if f == WILD else 3) for f in NAMES}
        if self._bid is not None and self._bid.count > expected[self._bid.face] + 0.5:
            return CallLiar()
        nearest = [move for move in moves[:6] if isinstance(move, Bid)]
        return max(nearest, key=lambda bid: expected[bid.face] - bid.count, default=CallLiar())


def matching(dice, face):
    return sum(die in (face, WILD) for die in dice)


ALL_BIDS = [Bid(count, face) for count in range(1, 31) for face in NAMES]
