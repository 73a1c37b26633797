"""Holds what a reason says to a seat's events and its view, with none of the coach's code."""

import re

from msgspec import UNSET

from drey.domain.games.nuts import moves as nuts
from drey.domain.games.nuts.names import CARDS, printed
from drey.domain.games.squirrels import facts as park
from drey.domain.games.squirrels.words import called
from drey.domain.games.truffles import facts as forest
from drey.domain.games.truffles.moves import SwapPiles
from drey.domain.games.truffles.words import SLOT_NAMES
from drey.domain.record.facts import MoveMade
from drey.domain.words.narrator import Narrator
from tests.conformance.twins import snapshot

_WHEN = {"in the last round of": [0], "in the last round but one": [1], "early in": [2, 3, 4]}


def check_subject(local, text, better):
    """It begins with the better move: its verb, and the cell, pile, card or spot that it names."""
    label = Narrator(local.table, local.table.to_move).label(better)
    opening = re.split(r", then | would ", text)[0]
    if isinstance(better, nuts.Trade):
        assert opening == f"Trading away your {printed(better.give)}"
        return
    verb = {"Unleash": "Play", "Leave": "Go"}.get(label.split()[0], label.split()[0])
    assert opening.startswith(verb.removesuffix("e")), (text, label)
    if isinstance(better, nuts.AttackSpot):
        label = printed(better.card)
    names = (
        r"[A-E]\d|(?<= )[A-Z]\w+|\d(?:st|nd|rd|th|-dot)|top|bottom|upper|lower|left|right|centre"
    )
    assert all(name in opening for name in re.findall(names, f" {label}"[2:])), (text, label)


def check_facts(local, text, line=()):
    """Returns how many claims were checked. `line` is the better one, where it is known."""
    seat = local.table.to_move
    check = {"nuts": _nuts, "squirrels": _squirrels, "truffles": _truffles}[local.table.game.id]
    return sum(1 for _ in check(local, seat, [e.data for e in local.seen_by(seat)], text, line))


def _truffles(local, seat, facts, text, line):
    tiles = {}
    for fact in facts:
        if isinstance(fact, forest.AcornRevealed):
            tiles[SLOT_NAMES[fact.pile]] = fact.acorns
        elif isinstance(fact, MoveMade) and isinstance(fact.move, SwapPiles):
            one, other = SLOT_NAMES[fact.move.first], SLOT_NAMES[fact.move.second]
            tiles = {{one: other, other: one}.get(pile, pile): n for pile, n in tiles.items()}
    for pile, acorns in re.findall(r"seen that the ([a-z ]+) pile hides (\d)", text):
        assert tiles[pile] == int(acorns), text
        yield
    for pile, acorns in re.findall(r"so the ([a-z ]+) pile must hide (\d)", text):
        assert pile not in tiles, text
        assert sorted([*tiles.values(), int(acorns)]) == [1, 2, 3, 4, 5, 6], text
        yield
    for unseen in re.findall(r"of the (\d) unseen", text):
        assert int(unseen) == 6 - len(tiles), text
        yield
    if line and re.search("would (get you a truffle|complete your set|make sure of it)", text):
        before, after = (at.table.position.score(seat) for at in (local, _after(local, line)))
        assert after == (4 if "your set" in text else before + 1), text
        yield


def _squirrels(local, seat, facts, text, line):
    """By cell, who last buried what there, and how many rounds of fall were left."""
    buried, rounds_left, hole = {}, None, None
    for fact in facts:
        if isinstance(fact, park.ParkRoundBegan):
            rounds_left = fact.rounds - fact.round
        elif isinstance(fact, park.FoodDug | park.FoodEaten):
            buried.pop(hole := called(fact.cell), None)
        elif isinstance(fact, MoveMade) and fact.move.__struct_config__.tag == "bury":
            buried[hole] = fact.seat, fact.move.card, rounds_left
    for card, cell in re.findall(r"your ([A-Z]\w+|card) at ([A-E]\d)", text):
        is_to_be_buried = cell == hole and cell not in buried
        if not is_to_be_buried and "burying" not in text.lower():
            assert buried[cell][0] == seat, text
            assert card in ("card", buried[cell][1]), text
            yield
    untouched = re.findall(r"([A-E]\d),? (?:would try a cell )?where nobody has dug", text)
    for cell in untouched:
        assert cell not in buried, text
        yield
    rivals = (
        r"([A-E]\d),? (?:where a rival buried a card|would take the card that a rival buried there)"
    )
    for cell, when in re.findall(f"{rivals} ({'|'.join(_WHEN)})", text):
        assert buried[cell][0] != seat, text
        assert buried[cell][1] is UNSET, text
        assert buried[cell][2] in _WHEN[when], text
        yield
    if line and "enough to survive on" in text:
        assert _after(local, line).table.position.has_won(seat), text
        yield


def _nuts(local, seat, facts, text, line):
    players = local.view(seat).state.players
    scores = [sum(spot.nuts for spot in player.spots) for player in players]
    hand = {printed(card) for card in players[seat].hand}
    for card in re.findall(f"your ({'|'.join(map(printed, CARDS))})", text):
        assert card in hand, text
        yield
    rivals = [player for other, player in enumerate(players) if other != seat]
    for count, card in re.findall(r"a rival's (\d)-nut (\w+)", text):
        spots = [(spot.nuts, printed(spot.card)) for rival in rivals for spot in rival.spots]
        assert (int(count), card) in spots, text
        yield
    for count in re.findall(r"of their (\d+) nut", text):
        assert int(count) in scores[:seat] + scores[seat + 1 :], text
        yield
    if line and isinstance(line[-1], nuts.Discard):
        end = _after(local, line).table
        for count in re.findall(r"would hide (\d+) nut", text):
            assert end.position.score(seat) - scores[seat] == int(count), text
            yield
        if "win this turn" in text:
            assert end.ending.result.winners == [seat], text
            yield


def _after(local, line):
    local = snapshot(local)
    for move in line:
        local.play(move)
    return local
