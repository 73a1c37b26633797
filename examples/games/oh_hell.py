from typing import Annotated

from drey import Move, Options, Rules, between, deck, rank, suit

BONUS = 10


class Bid(Move):
    """Say how many tricks you will take."""

    tricks: Annotated[int, between(0, 7)]


class Play(Move):
    """Play a card to the trick."""

    card: str


class OhHell(Rules):
    """Take exactly as many tricks as you bid.

    Everyone gets a hand, and one more card is turned up: its suit is trumps. Each player
    **bids** a number of tricks. The last to bid may not make the bids add up to the number of
    tricks, so somebody must go wrong.

    The first bidder leads. You must follow suit if you can. The highest trump takes the trick,
    or else the highest card of the suit that was led, and its player leads to the next.

    Each trick is worth a point, and taking exactly your bid is worth 10 more. With several
    deals, each has one card fewer than the last. The most points win.
    """

    credit = "Traditional"
    min_seats, max_seats = 3, 7
    moves = Bid, Play

    class Options(Options):
        cards: Annotated[int, between(1, 7, "How many cards a hand of the first deal has.")] = 7
        deals: Annotated[int, between(1, 7, "How many deals are played, at most.")] = 1

    def setup(self):
        self.deck = self.new_pile("deck", deck())
        self.trumps = self.new_pile("trump card", face_up=True)
        self.trick = self.new_pile("trick", face_up=True)
        self.played = self.new_pile("played cards", face_up=True)
        self.hands = self.new_hands()
        self._deals = 0
        self.deal()

    def deal(self):
        self.played.give_all(self.deck)
        self.trumps.give_all(self.deck)
        self.deck.shuffle()
        self.deck.deal(self.hands, self.options.cards - self._deals)
        self.deck.deal(self.trumps)
        self.bid, self.tricks = self.per_seat(None), self.per_seat(0)
        self.to_move = self.after(self.first_seat, self._deals)
        self._deals += 1

    def legal_moves(self, seat):
        hand = self.hands[seat]
        if self.bid[seat] is None:
            made = [bid for bid in self.bid if bid is not None]
            barred = len(hand) - sum(made) if len(made) == self.seats - 1 else None
            return [Bid(tricks) for tricks in range(len(hand) + 1) if tricks != barred]
        led = suit(self.trick[0]) if self.trick else None
        following = [card for card in hand if suit(card) == led]
        return [Play(card) for card in following or hand]

    def play(self, seat, move):
        if isinstance(move, Bid):
            self.bid[seat] = move.tricks
            return
        self.hands[seat].give(move.card, self.trick)
        if len(self.trick) == self.seats:
            self.take_trick(leader=self.after(seat))

    def take_trick(self, leader):
        cards = list(self.trick)
        trumps, led = suit(self.trumps[0]), suit(cards[0])
        best = max(cards, key=lambda card: (suit(card) == trumps, suit(card) == led, rank(card)))
        winner = self.to_move = self.after(leader, cards.index(best))
        self.announce(f"take the trick with {best}", winner)
        self.tricks[winner] += 1
        self.trick.give_all(self.played)
        if not self.hands[winner]:
            self.score()

    def score(self):
        for seat, tricks in enumerate(self.tricks):
            self.scores[seat] += tricks + BONUS * (tricks == self.bid[seat])
        if self._deals == min(self.options.deals, self.options.cards):
            self.end()
        else:
            self.deal()
