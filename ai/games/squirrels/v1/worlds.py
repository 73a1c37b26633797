# drey: compiled
"""The Parks that one seat cannot tell apart."""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from drey.ai.games.squirrels.v1.diary import Handling
from drey.ai.games.squirrels.v1.imagined import ImaginedPark
from drey.ai.games.squirrels.v1.instincts import UNTOUCHED
from drey.ai.games.squirrels.v1.story import Story
from drey.ai.search.worlds import Worlds
from drey.domain.games.bits import NOTHING, holds, including, lowest, without_lowest
from drey.domain.games.dice import Dice
from drey.domain.games.squirrels.cards import EMPTY_BAG, bag_of, cards_in
from drey.domain.games.squirrels.grid import SIDES

_DRAFTS: Final = 1024
_STORIES_A_DRAFT: Final = 6


class _Draft:
    """A Park that lacks only the deal of the cards that are `loose`."""

    def __init__(self, park: ImaginedPark, loose: vec[i64]) -> None:
        self.park = park
        self.loose = loose


class ParkWorlds(Worlds):
    """Stories cost more than a rollout, so they are told when first needed and then used again.

    `park` is right in all that the seat can see or remembers. `unseen` is the bag of cards that it
    has not seen come out of the deal, and `forgotten` the caches whose cards it cannot recall.
    `suspicion` is each seat's chance of playing like a thief from here on, and `drifting` its
    chance of having no plan at all.
    """

    def __init__(
        self,
        park: ImaginedPark,
        seat: i64,
        diary: list[Handling],
        unseen: i64,
        forgotten: i64,
        suspicion: list[float],
        drifting: list[float],
        dice: Dice,
    ) -> None:
        self._park = park
        self._seat: i64 = seat
        self._diary = diary
        self._unseen = cards_in(unseen)
        self._starting_hand = cards_in(park.box.starting_hand)
        self._forgotten: i64 = forgotten
        self._suspicion = suspicion
        self._drifting = drifting
        self._dice = dice
        self._drafts: list[_Draft | None] = [None] * _DRAFTS

    def sample(self, dice: Dice) -> ImaginedPark:
        index = dice.below(_DRAFTS)
        draft = self._drafts[index]
        if draft is None:
            draft = self._draft()
            self._drafts[index] = draft
        park = draft.park.copy()
        loose = draft.loose[:]
        dice.shuffle(loose)
        self._deal(park, loose)
        if not park.winter:
            _shuffle_fox_deck(park, dice)
        return park

    def _draft(self) -> _Draft:
        """Of a few stories, keeps one with a chance in proportion to its weight."""
        park = self._park.copy()
        for seat in range(park.seats):
            if self._drifting[seat] > 0.0 and self._dice.fraction() < self._drifting[seat]:
                park.drifters = including(park.drifters, seat)
        chosen = self._story(park.drifters)
        total = chosen.weight
        for _other in range(_STORIES_A_DRAFT - 1):
            story = self._story(park.drifters)
            total += story.weight
            if self._dice.fraction() * total < story.weight:
                chosen = story
        loose = chosen.fill(park, self._seat)
        for seat in range(park.seats):
            if self._dice.fraction() < self._suspicion[seat]:
                park.thieves = including(park.thieves, seat)
        forgotten = self._forgotten
        park.caches[self._seat] &= ~forgotten
        while forgotten != NOTHING:
            loose = append(loose, park.buried[lowest(forgotten)])
            forgotten = without_lowest(forgotten)
        return _Draft(park, loose)

    def _story(self, drifters: i64) -> Story:
        park = self._park
        story = Story(park.seats, park.instincts, self._unseen, self._dice)
        for seat in range(park.seats):
            if seat != self._seat:
                story.seat_rival(seat, self._starting_hand, holds(drifters, seat))
        for handling in self._diary:
            story.follow(handling)
        return story

    def _deal(self, park: ImaginedPark, cards: vec[i64]) -> None:
        dealt: i64 = 0
        cells = park.grounds[UNTOUCHED] | self._forgotten
        while cells != NOTHING:
            park.buried[lowest(cells)] = cards[dealt]
            dealt += 1
            cells = without_lowest(cells)
        for side in range(i64(SIDES)):
            for height in range(park.woods_left[side]):
                park.woods[park.woods_place(side, height)] = cards[dealt]
                dealt += 1
        park.boxed = EMPTY_BAG
        for index in range(dealt, i64(len(cards))):
            park.boxed += bag_of(cards[index])


def _shuffle_fox_deck(park: ImaginedPark, dice: Dice) -> None:
    hidden = park.fox_cards[park.fox_moves :]
    dice.shuffle(hidden)
    park.fox_cards = park.fox_cards[:]
    for index in range(i64(len(hidden))):
        park.fox_cards[park.fox_moves + index] = hidden[index]
