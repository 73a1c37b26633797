"""Filling in a shadow game's unknown faces at random."""

from collections import defaultdict

from drey.ai.games.kit.shadow import UNKNOWN
from drey.domain.games.dice import Dice
from drey.domain.games.kit.dealer import Imaginer
from drey.domain.games.kit.piles import Cup, Pile
from drey.domain.games.kit.rules import Rules, copy_of


class NoWorld(Exception):
    """No way to place the cards fits all that is believed of them."""


class Sampler:
    """Cards that could be the same cards form a lot. Each lot is dealt its share of the box."""

    def __init__(self, shadow: Rules) -> None:
        self._shadow = shadow
        top = shadow._tabletop
        lots: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for pile in top.piles:
            for place, piece in enumerate(() if isinstance(pile, Cup) else pile._pieces):
                lots[piece[2]].append((pile._index, place))
        certain = [note for note, places in lots.items() if note.bit_count() == len(places) == 1]
        taken = sum(certain)
        self._certain = [(*lots.pop(note)[0], note.bit_length() - 1) for note in certain]
        # The choosiest go first, so that few have to be dealt again.
        notes = sorted(lots, key=lambda note: ((note & ~taken).bit_count(), note))
        cards = range(len(top.box.cards))
        self._choices = [[c for c in cards if (note & ~taken) >> c & 1] for note in notes]
        self._places = [lots[note] for note in notes]
        self._unsure = [p._index for p in top.piles if any(c[0] == UNKNOWN for c in p._pieces)]
        self._certain = [each for each in self._certain if each[0] in self._unsure]

    def sample(self, dice: Dice) -> Rules:
        world = copy_of(self._shadow, dealer := Imaginer(dice))
        piles, faces = world._tabletop.piles, world._tabletop.box.cards
        for index, place, card in self._certain:
            pieces = piles[index]._pieces
            pieces[place] = faces[card], pieces[place][1], 0
        for places, cards in zip(self._places, self._shares(dice), strict=True):
            for (index, place), card in zip(places, cards, strict=True):
                pieces = piles[index]._pieces
                pieces[place] = faces[card], pieces[place][1], 0
        for index in self._unsure:
            pile = piles[index]
            if isinstance(pile, Cup):
                rolled = zip(dealer.rolled(pile, len(pile)), pile._pieces, strict=True)
                pile._pieces = [(face, piece[1], 0) for face, piece in rolled]
            if not isinstance(pile, Pile):
                pile._pieces.sort()
        return world

    def _shares(self, dice: Dice) -> list[list[int]]:
        below, holders, is_mended = dice.below, dict[int, int](), False
        for lot, (choices, places) in enumerate(zip(self._choices, self._places, strict=True)):
            free = [card for card in choices if card not in holders]
            for _ in places:
                if free:
                    holders[free.pop(below(len(free)))] = lot
                elif self._make_room(lot, holders, {lot}, dice):
                    is_mended = True
                else:
                    raise NoWorld
        shares: list[list[int]] = [[] for _ in self._places]
        for card, lot in holders.items():
            share = shares[lot]
            share.insert(below(len(share) + 1) if is_mended else len(share), card)
        return shares

    def _make_room(self, lot: int, holders: dict[int, int], asked: set[int], dice: Dice) -> bool:
        """Gets the lot one more card: a free one, or one from a lot that can get another."""
        choices = self._choices[lot]
        if free := [card for card in choices if card not in holders]:
            holders[free[dice.below(len(free))]] = lot
            return True
        held = [card for card in choices if holders[card] not in asked]
        while held:
            card = held.pop(dice.below(len(held)))
            if (holder := holders[card]) not in asked:
                asked.add(holder)
                if self._make_room(holder, holders, asked, dice):
                    holders[card] = lot
                    return True
        return False
