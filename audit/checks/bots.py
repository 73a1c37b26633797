"""Makes every bot's move again, from what its seat saw and nothing else."""

from collections.abc import Sequence
from typing import Any, cast

from msgspec.json import encode

from drey.ai.bot import Bot
from drey.ai.catalog import versions_of
from drey.audit.checks.packages import other_package
from drey.audit.report import BotProof, Doubt, OnBotMove, Unsound
from drey.domain.record.events import Event
from drey.domain.record.facts import MoveMade, TableCreated, TableStarted
from drey.domain.record.secret import Secret
from drey.domain.shapes import Move
from drey.domain.table.filter import seen_by
from drey.domain.terms import Seat


def prove_bots(events: Sequence[Event], secret: Secret, on_move: OnBotMove) -> BotProof:
    """`events` have passed the referee, so a move is labelled human only on a person's seat."""
    moves = [
        (event.version, event.data)
        for event in events
        if isinstance(event.data, MoveMade) and event.data.by in ("bot", "timeout")
    ]
    if not moves:
        return BotProof(0, [])
    bots, doubts = _Bots(events, secret, cast("int", moves[0][1].bot_version)), []
    for done, (version, made) in enumerate(moves):
        if on_move:
            on_move(done, len(moves))
        if reason := _doubt(bots, version, made):
            doubts.append(Doubt(version, reason))
    return BotProof(len(moves) - len(doubts), doubts)


def _doubt(bots: "_Bots", version: int, made: MoveMade[Any]) -> str | None:
    if made.fallback:
        return "a fallback, played in place of a search"
    if made.bot_version not in bots.runnable:
        return f"made by bot version {made.bot_version}, which this Drey does not have"
    if made.bot_version != bots.version:
        # A server that could change versions in a game could pick the move that it liked better.
        return f"made by bot version {made.bot_version}, at a table begun under {bots.version}"
    try:
        move = bots.choice(version, made)
    except Exception as error:  # A search that fails here proves nothing, one way or the other.
        return f"the search failed on this machine with {error!r:.100}"
    if move != made.move:
        if other := other_package(bots.terms.game, bots.terms.package):
            return f"its bot plays another move here, but {other}"
        chosen, played = encode(move).decode(), encode(made.move).decode()
        detail = f"from what seat {made.seat} saw, its bot plays {chosen}, not {played}"
        raise Unsound(version, "bot", detail)
    return None


class _Bots:
    """A bot for each seat, which is told that seat's events only up to the move in question."""

    def __init__(self, events: Sequence[Event], secret: Secret, version: int) -> None:
        self.version = version
        self.terms = cast("TableCreated[Any]", events[0].data)
        self.runnable = versions_of(self.terms.game)
        self._events = events
        self._secret = secret
        starts = (event.data for event in events if isinstance(event.data, TableStarted))
        self._levels = next((start.levels for start in starts), [])
        self._told: dict[Seat, tuple[Bot, int]] = {}

    def choice(self, version: int, made: MoveMade[Any]) -> Move:
        bot, told = self._told.pop(made.seat, (Bot(made.seat, self.version), 0))
        for event in self._events[told : version - 1]:
            bot.observe(seen_by(made.seat, event))
        self._told[made.seat] = bot, version - 1
        return bot.choose(self._levels[made.seat], self._secret.bot_seed(made.ply), hurry=True)
