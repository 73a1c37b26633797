"""Who sees what, and what a game's own code may read."""

import itertools
from collections import Counter

import pytest

import drey
from drey import FaceDown, Move, Rules
from drey.domain.games.kit.words import KitWords
from drey.domain.voice import Voice
from tests.outside_games import catalog, faces, match_of

__all__ = ["catalog"]

NUMBERS = itertools.count()


class Go(Move):
    pass


class Slip(Move):
    card: FaceDown[str]


class Point(Move):
    seat: int
    card: str
    guess: str | None = None

    def words(self):
        return super().words() if self.guess else 1 / 0


def table(play, legal=lambda game, seat: [Go()], seed=0):
    """Three seats with two cards and two dice each. Seat 0's move is `play`."""

    class Trial(Rules):
        id, min_seats, moves = f"piles_{next(NUMBERS)}", 3, [Go, Slip, Point]

        def setup(self):
            self.deck = self.new_pile("deck", "abcdefghij")
            self.heap = self.new_pile("heap", face_up=True)
            self.hands = self.new_hands()
            self.cup = self.new_dice(owner=1)
            self.deck.shuffle()
            self.deck.deal(self.hands, 2)
            self.cup.roll(2)

        def legal_moves(self, seat):
            return legal(self, seat)

        def play(self, seat, move):
            play(self, move)

    return match_of(drey.add_game(Trial), seed)


def after(play, **more):
    match = table(play, **more)
    match.play(match.legal_moves()[0])
    return match


def seeing(match, name, owner=None):
    """How many faces of a pile each seat sees, and then a spectator."""
    views = (match.view(viewer) for viewer in (0, 1, 2, None))
    return [sum(face is not None for face in faces(view, name, owner)) for view in views]


def slips(game, seat):
    return [Slip(card) for card in game.hands[seat]]


@pytest.mark.parametrize(
    ("play", "pile", "seen"),
    [
        (lambda g, _: None, ("hand", 1), [0, 2, 0, 0]),
        (lambda g, _: None, ("dice", 1), [0, 2, 0, 0]),
        (lambda g, _: None, ("deck",), [0, 0, 0, 0]),
        (lambda g, _: g.deck.deal(g.heap), ("heap",), [1, 1, 1, 1]),
        (lambda g, _: g.deck.show(1), ("deck",), [1, 1, 1, 1]),
        (lambda g, _: g.deck.peek(2, 3), ("deck",), [0, 0, 3, 0]),
        (lambda g, _: (g.deck.peek(2), g.deck.shuffle()), ("deck",), [0, 0, 0, 0]),
        (lambda g, _: g.hands[1].peek(0), ("hand", 1), [2, 2, 0, 0]),
        (lambda g, _: (g.hands[1].show(), g.hands[1].hide()), ("hand", 1), [0, 2, 0, 0]),
        (lambda g, _: g.hands[1].deal(g.hands[0]), ("hand", 0), [3, 1, 0, 0]),
        (lambda g, _: g.cup.show(), ("dice", 1), [2, 2, 2, 2]),
        (lambda g, _: (g.cup.show(), g.cup.roll(3)), ("dice", 1), [0, 3, 0, 0]),
    ],
)
def test_each_viewer_sees_the_faces_that_a_person_in_their_place_would(play, pile, seen):
    assert seeing(after(play), *pile) == seen


def test_a_face_down_card_is_in_no_event_of_anyone_else():
    match = after(lambda game, move: game.hands[0].give(move.card, game.deck), legal=slips)
    own, other = ([event["data"] for event in match.events(seat)[-2:]] for seat in (0, 1))
    assert own[1]["faces"] == [own[0]["move"]["card"]]
    assert other[0]["move"] == {"type": "slip"}
    assert "faces" not in other[1]


@pytest.mark.parametrize(
    "peeking",
    [
        lambda g, _: g.deck[-1],
        lambda g, _: "a" in g.hands[0],
        lambda g, _: sum(g.cup),
        lambda g, _: [*reversed(g.deck)],
        lambda g, _: (g.deck.peek(0), g.deck[0]),
        lambda g, move: move.card == "a",
        lambda g, move: g.announce(f"lay {move.card}"),
        lambda g, move: {"a": 1}.get(move.card),
    ],
)
def test_a_move_that_reads_a_secret_is_refused_and_changes_nothing(peeking):
    match = table(lambda game, move: (game.deck.deal(game.heap), peeking(game, move)), slips)
    before = match.view(0)
    with pytest.raises(drey.Refusal, match=r"failed at test_piles\.py, line \d+$") as refusal:
        match.play(match.legal_moves()[0])
    assert refusal.value.cause == "game_failed"
    assert match.view(0) == before


@pytest.mark.parametrize(
    ("legal", "reason"),
    [
        (lambda g, seat: slips(g, g.after(seat)), "hidden from seat 0"),
        (lambda g, seat: g.deck.show(), "only `setup` and `play` may change"),
        (lambda g, seat: [], "has no move"),
        (lambda g, seat: ["go"], "not an instance"),
        (lambda g, seat: [Slip(3)], "does not fit its own fields"),
    ],
)
def test_legal_moves_come_from_what_their_seat_sees(legal, reason):
    with pytest.raises(drey.Refusal) as refusal:
        table(None, legal)
    assert reason in refusal.value.explanation


def test_legal_moves_are_in_one_order_however_they_were_found():
    moves = [Go(), Point(2, "a"), Point(10, "a"), Point(10, "a", "b")]
    one, other = (table(None, lambda g, s, step=step: moves[::step] * 2) for step in (1, -1))
    assert one.legal_moves() == other.legal_moves()
    assert [move.get("seat") for move in one.legal_moves()] == [None, 2, 10, 10]


def test_words_call_seats_by_their_names_and_outlive_an_authors_slip():
    words = KitWords(None, Voice(["Ann", r"seat 0 \1"], None))
    assert words.deed(Point(1, "a", "b")) == r"point seat 0 \1, a, guess b"
    assert words.deed(Point(0, "a")) == "point Ann, a"
    assert words.deed(Point(7, "a")) == "point seat 7, a"


def test_a_pair_of_dice_falls_as_real_ones_do():
    views = (match_of("liars_dice", seed, dice=2).view(0) for seed in range(600))
    rolls = [faces(view, "dice", 0) for view in views]
    counts = Counter(die for roll in rolls for die in roll)
    assert sum((counts[face] - 200) ** 2 / 200 for face in range(1, 7)) < 20.5  # 1 in 1,000
    assert 70 < sum(one == other for one, other in rolls) < 130
