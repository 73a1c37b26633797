"""What all the parts of one run share."""

import time
from collections.abc import Callable, Iterator
from typing import NamedTuple, cast

from drey.audit.server.findings import Audit
from drey.audit.server.findings_log import FindingsLog
from drey.audit.server.remote import Remote
from drey.audit.server.state import State
from drey.audit.server.tree import SignedCheckpoint

OnProgress = Callable[[int, int, str], object]

PAUSES = 0.0, 0.5, 2.0


def readings() -> Iterator[None]:
    """The moments at which to read what may lag a little behind the ledger."""
    return map(time.sleep, PAUSES)


class RunContext(NamedTuple):
    remote: Remote
    state: State
    findings_log: FindingsLog
    audit: Audit
    on_progress: OnProgress

    @property
    def latest(self) -> SignedCheckpoint:
        """Once the server's checkpoint has been accepted."""
        return cast("SignedCheckpoint", self.state.signed)
