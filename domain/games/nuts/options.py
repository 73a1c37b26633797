"""The one thing that players of Hide Your Nuts may agree on."""

from typing import Annotated

from msgspec import Meta

from drey.domain.shapes import Options

Goal = Annotated[int, Meta(ge=1, le=30)]


class NutsOptions(Options, frozen=True):
    """Options of Hide Your Nuts."""

    goal: Annotated[
        Goal | None,
        Meta(description="Nuts needed to win. Left out: 15 for 2 or 3 seats, and 10 for more."),
    ] = None

    def goal_for(self, seats: int) -> int:
        return self.goal or (15 if seats <= 3 else 10)
