"""Why one move of Hide Your Nuts beats another."""

from collections.abc import Iterator

from drey.ai.games.nuts.v1.greedy import greedy_move
from drey.ai.games.nuts.v1.hands import is_sure_to_win, room_in_reach
from drey.ai.reason import Reason
from drey.domain.games.nuts import cards, codes
from drey.domain.games.nuts.codes import action_of, card_used, detail_of, target_of
from drey.domain.games.nuts.game import Nuts
from drey.domain.games.nuts.names import CARDS, printed
from drey.domain.games.nuts.rules import ANSWERING, Yard
from drey.domain.games.nuts.spots import nuts_in
from drey.domain.voice import counted


def reasons(game: Nuts, yard: Yard, played: int, better: int) -> Iterator[Reason]:
    if yard.phase == ANSWERING:
        if played == codes.allowing():
            yield Reason("You held a Hard Shell Shield, which would have stopped it.")
        else:
            yield Reason("Your Hard Shell Shield was worth keeping for a worse blow.")
        return
    deed = action_of(played)
    if is_sure_to_win(yard) and better == greedy_move(yard):
        yield Reason("You had the nuts and the room to win this turn.", deed == codes.DISCARD)
    if deed == codes.DROP_NUTS:
        loose = counted(yard.loose_nuts, "nut")
        text = f"You put {loose} back, and could still have hidden more."
        yield Reason(text, is_plain=action_of(better) == codes.HIDE_NUT)
    elif deed == codes.DISCARD:
        yield _of_discarding(yard, card_used(played), better)
    elif deed == codes.PLAY_NUT_CARD:
        brought, room = cards.worth(card_used(played)), room_in_reach(yard)
        if brought > room:
            nuts = counted(brought, "nut")
            yield Reason(f"The {_name(played)} brings {nuts}, and you had room for {room}.")
    elif deed == action_of(better) == codes.ATTACK:
        yield from _of_aiming(yard, played, better)
    if action_of(better) == codes.PLAY_NUT_CARD and deed != codes.PLAY_NUT_CARD:
        yield Reason(f"Your {_name(better)} came first: only hidden nuts win the game.")


def _of_discarding(yard: Yard, card: int, better: int) -> Reason:
    if action_of(better) == codes.DISCARD:
        return Reason(f"Your {printed(CARDS[card])} was of more use than your {_name(better)}.")
    plays = counted(yard.plays_left(), "play")
    return Reason(
        f"You ended the turn with {plays} left, and could have used your {_name(better)}. "
        "Whatever you play is replaced next turn."
    )


def _of_aiming(yard: Yard, played: int, better: int) -> Iterator[Reason]:
    hit, spared = (yard.score(target_of(move)) for move in (played, better))
    if spared > hit:
        yield Reason(f"You went for a seat with {counted(hit, 'nut')}, and another had {spared}.")
    if nuts_in(yard.spot(target_of(better), detail_of(better))) == 1:
        yield Reason("Another spot held a single nut, and a spot that is emptied is lost.")


def _name(move: int) -> str:
    return printed(CARDS[card_used(move)])
