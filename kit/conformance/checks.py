"""What must hold through one random game."""

import hashlib
from collections import Counter
from functools import partial
from typing import Any, cast

from drey.ai.bot import Bot
from drey.domain.games.dice import Dice
from drey.domain.games.kit.dealer import Dealer
from drey.domain.games.kit.errors import GameFailed, authors_line, summary
from drey.domain.games.kit.moves import as_sent
from drey.domain.games.kit.piles import Cards
from drey.domain.games.kit.play import MOST_MOVES, counters, line_of, offered
from drey.domain.games.kit.rules import Rules, copy_of
from drey.domain.games.kit.words import HIDDEN_CARD
from drey.domain.record.codec import decode_events
from drey.domain.shapes import Move
from drey.domain.table.evolve import fold
from drey.domain.table.local import LocalTable
from drey.domain.words.narrator import Narrator
from drey.kit.conformance.tracing import parting_line
from drey.kit.conformance.trials import Flaw, Trial, play_of
from drey.kit.conformance.twins import check_twin
from drey.kit.match import Match

CHECKS = (
    "runs",
    "ends",
    "conserves its components",
    "is repeatable",
    "leaks nothing",
    "has words for all",
    "gives its bots worlds that fit",
    "lets its bots play",
)
_TWINS = 3
_SCRUTINISED_MOVES = 200
_SEARCHED_SHARE = 0.02
_GREEDY_SHARE = 0.3


def check_trial(
    trial: Trial, moves: list[Move], most_moves: int = MOST_MOVES, up_to: str = CHECKS[-1]
) -> None:
    """Adds the moves that it makes to `moves`. Raises `Flaw`, with those that show it there."""
    checks = CHECKS[: CHECKS.index(up_to) + 1]
    try:
        local = _play_out(trial, moves, most_moves)
        chooser = trial.chooser("twins")
        for _ in range(_TWINS * ("leaks nothing" in checks)):
            check_twin(trial, moves, local.table.draws, chooser)
        if "has words for all" in checks:
            _check_seats(trial, moves)
    except GameFailed as failed:
        raise Flaw("runs", failed.explanation, failed.line) from failed


def fingerprint(trial: Trial) -> list[str]:
    """The head of a random game's history, which any process must find the same."""
    match = Match(trial.game, trial.seats, options=trial.options, seed=trial.seed)
    chooser, ply = trial.chooser("moves"), 0
    while match.result is None:
        is_bots = ply < _SCRUTINISED_MOVES and chooser.random() < _GREEDY_SHARE
        match.play(match.bot_move("greedy" if is_bots else "random"))
        ply += 1
    return [match.view()["head"]]


def _play_out(trial: Trial, moves: list[Move], most_moves: int) -> LocalTable:
    local, again, chooser = trial.table(), trial.table(), trial.chooser("moves")
    rules, box = type(play_of(local).rules), _cards(play_of(local).rules)
    run: Any = trial.table
    while True:
        if (local.table.head, _in_sight(local)) != (again.table.head, _in_sight(again)):
            explanation = "the same deal and moves came out differently the second time"
            raise Flaw("is repeatable", explanation, parting_line(rules, run, run, None))
        if _cards(play_of(local).rules) != box:
            explanation = "a card was lost or made outside `setup`"
            raise Flaw("conserves its components", explanation, line_of(rules, "play"))
        if local.table.is_over or len(moves) == most_moves:
            break
        _check_asking(play_of(local).rules)
        moves.append(chooser.choice(local.legal_moves()))
        run = partial(_made, local.copy(), moves[-1])
        local.play(moves[-1])
        again.play(moves[-1])
    if len(moves) == MOST_MOVES:
        explanation = f"a random game was not over after {MOST_MOVES:,} moves: call `self.end()`"
        raise Flaw("ends", explanation, line_of(rules, "play"))
    if fold(decode_events(local.history().splitlines())).head != local.table.head:
        raise Flaw("is repeatable", "its history does not read back", line_of(rules, "play"))
    return local


def _made(local: LocalTable, move: Move) -> None:
    local.copy().play(move)


def _in_sight(local: LocalTable) -> object:
    table = local.table
    return local.legal_moves(), table.game.state(table.position, None)


def _cards(rules: Rules) -> Counter[int]:
    piles = [pile for pile in rules._tabletop.piles if isinstance(pile, Cards)]
    return Counter(piece[0] for pile in piles for piece in pile._pieces)


def _check_asking(rules: Rules) -> None:
    asked = copy_of(rules, Dealer())
    offered(asked)
    if (set(vars(asked)), counters(asked)) != (set(vars(rules)), counters(rules)):
        explanation = "`legal_moves` changes the game, and only `setup` and `play` may"
        raise Flaw("is repeatable", explanation, line_of(type(rules), "legal_moves"))


def _check_seats(trial: Trial, moves: list[Move]) -> None:
    """Goes through the game again with each seat's words and bot."""
    planned, chooser = moves[:_SCRUTINISED_MOVES], trial.chooser("seats")
    local, bots, read = trial.table(), [Bot(seat) for seat in range(trial.seats)], 0
    whole, moves[:] = moves[:], []
    for move in [*planned, None]:
        for bot in bots:
            narrator = Narrator(local.table, bot.seat)
            for event in local.seen_by(bot.seat, read):
                bot.observe(event)
                narrator.event(event)
            if bot.seat == local.table.to_move:
                _check_labels(local, narrator)
        read = len(local.events)
        if (seat := local.table.to_move) is not None:
            seed = hashlib.sha256(str(chooser.random()).encode()).digest()
            _check_worlds(local, bots[seat], Dice(seed))
            _check_worlds(local, chooser.choice(bots), Dice(seed))
            _check_bot(bots[seat], seed, searches=chooser.random() < _SEARCHED_SHARE)
        if move is not None:
            moves.append(move)
            local.play(move)
    moves[:] = whole


def _check_labels(local: LocalTable, narrator: Narrator) -> None:
    legal, labels = local.legal_moves(), narrator.text(local.view(narrator.voice.you)).moves
    for move, label in zip(legal, labels, strict=True):
        try:
            for own in (True, False):
                as_sent(move.seen(own=own), HIDDEN_CARD).words()
        except Exception as error:
            raise Flaw("has words for all", summary(error), authors_line(error)) from error
        if not label or labels.count(label) > 1:
            line = line_of(cast("Any", type(move)), "words")
            raise Flaw("has words for all", f"more than one legal move reads {label!r}", line)


def _check_bot(bot: Bot, seed: bytes, *, searches: bool) -> None:
    try:
        bot.greedy(seed)
        if searches:
            bot.choose("easy", seed)
    except GameFailed as failed:
        explanation = f"{failed.explanation} (as seat {bot.seat}'s bot thought about its move)"
        raise Flaw("lets its bots play", explanation, failed.line) from failed


def _check_worlds(local: LocalTable, bot: Bot, dice: Dice) -> None:
    game, view, truth = local.table.game, local.view(bot.seat), play_of(local).rules
    world: Any = bot.knowledge.worlds(1.0, dice).sample(dice)
    legal = game.legal_moves(world) if world.to_move == bot.seat else []
    fits = (game.state(world, bot.seat), legal) == (view.state, view.legal_moves)
    if not fits or _cards(world.play.rules) != _cards(truth):
        explanation = f"what seat {bot.seat} has seen does not lead to its view"
        raise Flaw("gives its bots worlds that fit", explanation, line_of(type(truth), "play"))
