"""Players' practice. It has a stream beside the account's, which every token's check must read."""

from collections.abc import Callable, Sequence

from drey.domain.players.handles import handle_key
from drey.domain.puzzles.facts import PracticeBegan, PracticeFact
from drey.domain.puzzles.learner import Learner, evolve
from drey.domain.terms import Millis
from drey.store.counters.metrics import Metrics
from drey.store.log.codec import Effects
from drey.store.log.entries import Retry
from drey.store.log.fact_log import FactCodec, FactLog, Folded
from drey.store.redis.link import Link

LEARNER = "learner"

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
        return Effects()


class Learners:
    def __init__(self, link: Link, metrics: Metrics) -> None:
        codec = LearnerCodec(LEARNER, PracticeFact)
        self.log = FactLog[Learner, PracticeFact](link, codec, metrics, _CACHED)

    async def of(self, handle: str) -> Learner:
        return await self.log.state(handle_key(handle)) or Learner(handle)

    async def record(
        self,
        handle: str,
        decide: Callable[[Learner], Sequence[PracticeFact]],
        retry: Retry | None = None,
    ) -> None:
        async def facts(learner: Learner | None) -> Sequence[PracticeFact]:
            return decide(learner) if learner else [PracticeBegan(handle), *decide(Learner(handle))]

        await self.log.record(handle_key(handle), facts, retry)
