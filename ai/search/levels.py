"""One game's bots in one version."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from drey.ai.search.knowledge import Knowledge
from drey.ai.search.plan import Plan
from drey.ai.search.tactics import Tactics
from drey.domain.terms import Level


class Levels(NamedTuple):
    """All levels know and judge alike, and differ only in their plans."""

    knowledge: type[Knowledge[Any]]
    tactics: Tactics
    plans: Mapping[Level, Plan]
