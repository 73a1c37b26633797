from typing import Annotated

from drey import Move, Options, Rules, between, rank


class Check(Move):
    """Put in nothing. Against a bet, that gives up the pot."""


class Bet(Move):
    """Put in one chip, as a bet or to call one."""


class Kuhn(Rules):
    """Win the most chips at poker with three cards: a jack, a queen and a king.

    Each player antes a chip and gets a card. You may **check** or **bet** a chip. Against a
    bet, betting calls it and checking folds. If nobody folds, the higher card takes the pot.
    """

    name, credit = "Kuhn poker", "Harold W. Kuhn (1950)"
    moves = Check, Bet

    class Options(Options):
        hands: Annotated[int, between(1, 25, "How many hands are played.")] = 7

    def setup(self):
        self.deck = self.new_pile("deck", ["J♠", "Q♠", "K♠"])
        self.hands = self.new_hands()
        self.hands_left = self.options.hands
        self.deal(self.first_seat)

    def deal(self, opener):
        for hand in self.hands:
            hand.give_all(self.deck)
        self.deck.shuffle()
        self.deck.deal(self.hands)
        self.stake = self.per_seat(1)
        self.to_move = self._opener = opener

    def legal_moves(self, seat):
        return [Check(), Bet()]

    def play(self, seat, move):
        rival = self.after(seat)
        self.stake[seat] += move == Bet()
        if self.stake[seat] < self.stake[rival]:
            self.settle(rival, seat)
        elif self.stake == [2, 2] or (self.stake == [1, 1] and seat != self._opener):
            mine, theirs = (rank(self.hands[each].show()[0]) for each in (seat, rival))
            self.settle(*((seat, rival) if mine > theirs else (rival, seat)))

    def settle(self, winner, loser):
        self.scores[winner] += self.stake[loser]
        self.scores[loser] -= self.stake[loser]
        self.announce("take the pot", winner)
        self.hands_left -= 1
        if not self.hands_left:
            return self.end()
        return self.deal(self.after(self._opener))
