"""Finding puzzles, and recording attempts. A player's own mistakes are for that player alone."""

from collections.abc import Collection

from drey.domain.puzzles import facts
from drey.domain.puzzles.choosing import daily_puzzle, due_puzzles, suited_puzzle
from drey.domain.puzzles.learner import OwnPuzzle
from drey.domain.puzzles.puzzle import JudgedAnswer, Puzzle, Setting, as_json, judged
from drey.domain.puzzles.stock import stock_puzzle
from drey.domain.refusals import Cause, Refusal
from drey.domain.shapes import Move
from drey.store import clock
from drey.store.ids import Ids, content_digest
from drey.store.log.entries import Retry
from drey.store.players.learners import Learners
from drey.store.tables.table_log import Tables


class Puzzles:
    """Each method may raise a `Refusal`."""

    def __init__(self, learners: Learners, tables: Tables, ids: Ids) -> None:
        self._learners = learners
        self._tables = tables
        self._ids = ids

    def daily(self, games: Collection[str]) -> Puzzle:
        if (puzzle := daily_puzzle(games, clock.now())) is None:
            raise Refusal(Cause.NO_SUCH_PUZZLE, "this game comes with no stock of puzzles")
        return puzzle

    async def named(self, puzzle_id: str, handle: str | None) -> Puzzle:
        puzzle = stock_puzzle(puzzle_id)
        if puzzle is None and handle is not None:
            own = (await self._learners.of(handle)).own_puzzle(puzzle_id)
            puzzle = None if own is None else await self._restored(own)
        if puzzle is None:
            detail = "no puzzle has this id; one from your own games needs your player's token"
            raise Refusal(Cause.NO_SUCH_PUZZLE, detail)
        return puzzle

    async def next(self, handle: str, games: Collection[str]) -> Puzzle:
        learner = await self._learners.of(handle)
        for own in due_puzzles(learner, games, clock.now()):
            if puzzle := await self._restored(own):
                return puzzle
        if (puzzle := suited_puzzle(learner, games)) is None:
            detail = "none of your mistakes is due, and this game comes with no stock of puzzles"
            raise Refusal(Cause.NO_SUCH_PUZZLE, detail)
        return puzzle

    async def answer(
        self, puzzle: Puzzle, move: Move, handle: str | None, retry_key: str | None = None
    ) -> JudgedAnswer[Move]:
        """A player's is recorded. A move that is not legal is refused, and is no attempt."""
        verdict = judged(puzzle, move)
        if handle is not None:
            attempt = facts.PuzzleAttempted(
                puzzle.id, puzzle.setting.game, verdict.theme, as_json(move), verdict.solved
            )
            retry = None
            if retry_key is not None:
                key = self._ids.digest(self._ids.source("answer", retry_key, handle))
                retry = Retry(key, content_digest(attempt))
            await self._learners.record(handle, lambda _: [attempt], retry)
        return verdict

    async def _restored(self, own: OwnPuzzle) -> Puzzle | None:
        """None if its table is gone or damaged."""
        found = own.found
        if (stored := await self._tables.readable(found.table)) is None:
            return None
        events = await self._tables.events(stored, 0, stored.table.version)
        return Puzzle(found.puzzle, Setting.of(events, found.ply), found.answer)
