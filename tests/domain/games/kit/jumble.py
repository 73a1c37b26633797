from typing import Annotated, Literal

from drey import FaceDown, Move, Options, Rules, between


class Shift(Move):
    way: Annotated[int, between(0, 13)]


class Lay(Move):
    card: str


class Slip(Move):
    card: FaceDown[str]
    to_rival: bool


class Jumble(Rules):
    """No game to enjoy: it does all that can be done to cards and dice, in any order."""

    min_seats, max_seats = 2, 3
    moves = Shift, Lay, Slip

    class Options(Options):
        cards: Literal["aabbbcddeefg", "abcdefghijkl"] = "aabbbcddeefg"
        long: bool = True

    def setup(self):
        self.deck = self.new_pile("deck", self.options.cards)
        self.heap = self.new_pile("heap", "ah", face_up=True)
        self.hands = self.new_hands(cards="b")
        self.cup = self.new_dice(sides=4, owner=0)
        self.left = 30 if self.options.long else 8
        self.hands[0].give("b", self.heap)
        self.deck.shuffle()
        self.deck.deal(self.hands, 3)

    def legal_moves(self, seat):
        hand = list(self.hands[seat])
        lays = [Lay(card) for card in hand if card == "a" or "a" not in hand]
        slips = [Slip(card, to_rival) for card in hand[:2] for to_rival in (False, True)]
        return [*map(Shift, range(14)), *lays, *slips]

    def play(self, seat, move):
        hand, theirs = self.hands[seat], self.hands[self.after(seat)]
        if isinstance(move, Lay):
            hand.give(move.card, self.heap)
        elif isinstance(move, Slip):
            hand.give(move.card, theirs if move.to_rival else self.deck)
        else:
            self.shift(seat, move.way, hand, theirs)
        self.left -= 1
        if not self.left:
            self.scores = [len(each) for each in self.hands]
            self.end()

    def shift(self, seat, way, hand, theirs):
        deck, some = self.deck, min(2, len(self.deck))
        match way:
            case 0:
                deck.deal(hand, some)
            case 1:
                deck.shuffle()
            case 2:
                deck.peek(seat, some)
            case 3:
                theirs.deal(hand, min(1, len(theirs)))
            case 4:
                theirs.peek(seat)
            case 5:
                for card in theirs.show(lambda card: card in "bd"):
                    theirs.give(card, hand)
            case 6:
                self.heap.give_all(deck, under=True)
            case 7:
                hand.give_all(deck if self.left % 2 else theirs)
            case 8:
                deck.show(some)
            case 9:
                deck.hide()
                hand.hide()
            case 10:
                self.heap.shuffle()
                self.heap.deal(hand, min(1, len(self.heap)))
            case 11:
                self.cup.roll(2)
            case 12:
                self.cup.peek(seat)
            case 13:
                hand.show()
