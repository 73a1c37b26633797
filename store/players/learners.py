"""Players' practice. It has a stream beside the account's, which every token's check must read."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from drey.domain.players.handles import handle_key
from drey.domain.puzzles.facts import PracticeBegan, PracticeFact
from drey.domain.puzzles.learner import Learner, evolve
from drey.domain.terms import Millis
from drey.store.counters.metrics import Metrics
from drey.store.errors import Damaged, TooNew
from drey.store.log.codec import Effects
from drey.store.log.entries import Retry
from drey.store.log.fact_log import FactCodec, Folded
from drey.store.players.accounts import Accounts
from drey.store.redis.link import Link
from drey.store.tables.archive_folders import ArchiveFolders
from drey.store.tables.archived_log import ArchivedLog, due_for_the_archive

LEARNER = "learner"

MOST_ATTEMPTS = 60_000
"""Nothing more is recorded after so many, since a backup would refuse a much longer stream."""
_ATTEMPTS_A_GAME = 10
"""A reviewed game, with its puzzles, takes the room of so many."""
_CACHED = 1_000


class LearnerCodec(FactCodec[Learner, PracticeFact]):
    def evolve(self, state: Learner | None, fact: PracticeFact, at: Millis) -> Learner:
        return evolve(state, fact, at)

    def id_of(self, state: Learner) -> str:
        return handle_key(state.handle)

    def is_final(self, state: Learner) -> bool:
        return False

    def effects(
        self, before: Folded[Learner] | None, after: Folded[Learner], *, is_retold: bool
    ) -> Effects:
        return Effects([due_for_the_archive(LEARNER, self.id_of(after.state))])


class LearnerLog(ArchivedLog[Learner, PracticeFact]):
    def __init__(
        self, link: Link, accounts: Accounts, archive: ArchiveFolders, metrics: Metrics
    ) -> None:
        super().__init__(link, LearnerCodec(LEARNER, PracticeFact), archive, metrics, _CACHED)
        self._accounts = accounts

    async def is_erased(self, id: str) -> bool:
        """A player's practice goes with their account."""
        with suppress(Damaged, TooNew):
            account = await self._accounts.log.state(id)
            return account is not None and account.is_closed
        return False


class Learners:
    def __init__(
        self, link: Link, accounts: Accounts, archive: ArchiveFolders, metrics: Metrics
    ) -> None:
        self.log = LearnerLog(link, accounts, archive, metrics)

    async def of(self, handle: str) -> Learner:
        return await self.log.state(handle_key(handle)) or Learner(handle)

    async def record(
        self,
        handle: str,
        decide: Callable[[Learner], Sequence[PracticeFact]],
        retry: Retry | None = None,
    ) -> None:
        async def facts(learner: Learner | None) -> Sequence[PracticeFact]:
            if learner is None:
                return [PracticeBegan(handle), *decide(Learner(handle))]
            attempts = sum(progress.attempts for progress in learner.by_game.values())
            is_full = attempts + _ATTEMPTS_A_GAME * len(learner.reviewed) >= MOST_ATTEMPTS
            return [] if is_full else decide(learner)

        if not await self.log.is_erased(handle_key(handle)):
            await self.log.record(handle_key(handle), facts, retry)
