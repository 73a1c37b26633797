"""Reviewing a player's finished game unasked, for their insights and their own puzzles."""

from itertools import islice

from drey.ai.advice.puzzles import puzzles_from
from drey.ai.advice.review import review
from drey.domain.puzzles.facts import GameReviewed, PuzzleFound
from drey.domain.table.filter import seen_by
from drey.domain.table.placings import placings
from drey.services.auto_reviews import reviewed_seats
from drey.store.projections.agendas import DueEntry
from drey.workers.advice import answer
from drey.workers.context import JobContext

PUZZLES_A_GAME = 3


async def review_for_player(context: JobContext, entry: DueEntry) -> None:
    await answer(context, "auto-reviews", entry.subject, _record_review)


async def _record_review(context: JobContext, table_id: str, handle: str) -> bool | None:
    """False if nothing was recorded. That is kept a while, so that it is not asked again."""
    services = context.services
    stored = await services.tables.readable(table_id)
    if stored is None or (seat := reviewed_seats(stored.table).get(handle)) is None:
        return False
    table = stored.table
    events = await services.tables.events(stored, 0, table.version)
    reviewed = review([seen_by(seat, event) for event in events], seat)
    if (summary := reviewed.summary) is None:
        return False
    figures = GameReviewed(
        table=table_id,
        game=table.terms.game,
        ended_at=events[-1].at,
        rated=table.is_rated,
        won=placings(table)[seat].won,
        decisions=summary.decisions,
        accuracy=summary.accuracy,
        skill=summary.skill,
        luck=summary.luck,
        themes=summary.themes,
    )
    puzzles = [
        PuzzleFound(puzzle.id, figures.game, table_id, len(puzzle.setting.moves), puzzle.answer)
        for puzzle in islice(puzzles_from(events, reviewed), PUZZLES_A_GAME)
    ]
    await services.auto_reviews.record(handle, figures, puzzles)
    return None if table_id in (await services.learners.of(handle)).reviewed else False
