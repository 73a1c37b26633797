"""What a client does for its seats without being asked: it cuts, takes notes and checks."""

import asyncio
import hashlib
import time
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from msgspec.structs import replace

from drey.kit.client import accounting
from drey.kit.client.checking import Checked, Examination
from drey.kit.client.cutting import handle_at, is_awaited, take_steps
from drey.kit.client.ledger import Ledger
from drey.kit.client.records import KeptCut, Place, Records
from drey.kit.client.session import Say, Session
from drey.kit.client.signing import Keys
from drey.kit.client.witness import Witness, check_shape
from drey.kit.plain import Json
from drey.transport.errors import ClientError, Closed, Problem

T = TypeVar("T")

_MOST_WITNESSES = 2000
_MOST_VERDICTS = 200
_CHECKS_AT_ONCE = 4
"""More would only take turns at the interpreter's lock, ahead of moves and cuts."""
_FRESH_SECONDS = 5
_CLOSING_SECONDS = 10


class Seats:
    def __init__(
        self, session: Session, folder: Path, key_file: Path | None, cuts: bool, warn: Say
    ) -> None:
        self.records = Records(folder, session.url)
        self.keys = Keys(folder, key_file, self.records)
        self.ledger = Ledger(session, self.records)
        self.cuts = cuts
        self.witnesses: dict[str, Witness] = {}
        """By table, until its game has been checked."""
        self.is_closed = False
        self._session = session
        self._warn = warn
        self._tasks: set[asyncio.Task[Any]] = set()
        self._cutting: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._checks: dict[Place, asyncio.Task[Checked]] = {}
        self._examining = asyncio.Semaphore(_CHECKS_AT_ONCE)

    async def aclose(self) -> None:
        """Checks that are under way get a moment to finish."""
        self.is_closed = True
        if checks := [task for task in self._checks.values() if not task.done()]:
            await asyncio.wait(checks, timeout=_CLOSING_SECONDS)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def spawn(
        self, what: str, work: Coroutine[Any, Any, T], on_cancel: Callable[[], None] = lambda: None
    ) -> asyncio.Task[T]:
        """Unlike a `finally`, `on_cancel` runs even if the work never took its first step."""

        def done(task: asyncio.Task[T]) -> None:
            self._tasks.remove(task)
            if task.cancelled():
                on_cancel()
            elif error := task.exception():
                why = error if isinstance(error, ClientError) else repr(error)
                self._warn(f"Cannot {what}: {why}")

        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(done)
        return task

    def place_of(self, view: Json) -> Place:
        token = self._session.token_at(view["id"]) or ""
        return Place(view["id"], handle_at(view) or hashlib.sha256(token.encode()).hexdigest())

    def note(self, view: Json) -> Json:
        """Every view that the server gives this client as itself comes through here."""
        check_shape(view)
        table = view["id"]
        if view["you"] is None:
            if (witness := self.witnesses.get(table)) and witness.has_gone_by(view):
                del self.witnesses[table]
            return view
        if table not in self.witnesses:
            place = self.place_of(view)
            if place in self._checks or (view["ending"] and not self._is_unsettled(place)):
                return view
            self.witnesses[table] = Witness(place)
            _trim(self.witnesses, _MOST_WITNESSES)
        witness = self.witnesses[table]
        witness.see(view)
        if view["ending"] is not None:
            self.check(witness.place)
        elif self.cuts and is_awaited(view) and self.keys.can_act(view):
            self.spawn(f"cut at table {table}", self._cut(view, witness.place))
        return view

    def check(self, place: Place) -> asyncio.Task[Checked]:
        """Once for each game, unless it could not be finished."""
        task = self._checks.get(place)
        if task is None or (task.done() and (task.cancelled() or task.exception())):
            task = self._checks[place] = self.spawn(
                f"check table {place.table}", self._check(place)
            )
            _trim(self._checks, _MOST_VERDICTS, keeps=lambda task: not task.done())
        return task

    async def checked(self, place: Place) -> Checked:
        """The check goes on if its caller is cancelled."""
        await asyncio.wait([task := self.check(place)])
        if task.cancelled():
            raise Closed
        return task.result()

    def _is_unsettled(self, place: Place) -> bool:
        return (cut := self.records.cut(place)) is not None and not cut.is_settled

    async def _cut(self, view: Json, place: Place) -> None:
        path = f"/tables/{place.table}"

        async def send(step: Json) -> Json:
            answer = await self._session.send("POST", f"{path}/cut", step, keyed=False)
            # The next step is taken here, and a server that asks for this one again must not loop.
            check_shape(answer)
            return answer if is_awaited(answer) else self.note(answer)

        async with self._cutting.setdefault(place.table, asyncio.Lock()):
            try:
                await take_steps(
                    view,
                    place,
                    self.records,
                    self.keys,
                    send,
                    lambda: self._session.download(f"{path}/proof"),
                )
            except Problem as problem:
                if problem.code == "no_such_table":
                    self.check(place)
                # Too late, or another device has this seat's cut. The game's check will say so.
                elif problem.code not in ("cut_out_of_order", "wrong_status"):
                    raise

    async def _check(self, place: Place) -> Checked:
        began, cut = time.time(), self.records.cut(place)
        witness = self.witnesses.get(place.table)
        if witness is None or witness.place != place:
            witness = Witness(place)
        examination = Examination(witness, cut)
        async with self._examining:
            checked = await examination.run(self._session, self.ledger, self.records.folder)
        is_wrong = checked.verdict in ("failed", "unreadable")
        if cut is not None:
            loss = accounting.loss_by(checked, cut) if cut.receipt else None
            await asyncio.to_thread(self.records.settle, place, loss)
            if loss and checked.report.fault is None:
                is_wrong, checked = True, replace(checked, deal="unproved", reason=f"it {loss}")
        if is_wrong:
            evidence = self.records.save(f"evidence/{place.table}", examination.files)
            checked = replace(checked, evidence=evidence)
        elif cut is not None and checked.deal == "proved":
            checked = await self._accounted_for(checked, cut, began)
        if self.witnesses.get(place.table) is witness:
            del self.witnesses[place.table]
        if is_wrong or (cut is not None and checked.deal != "proved"):
            self._warn(str(checked))
            return replace(checked, is_alarming=True)
        return checked

    async def _accounted_for(self, checked: Checked, cut: KeptCut, began: float) -> Checked:
        for earlier in self.records.open_before(cut):
            await self._look_up(earlier, cut.revealed_at or 0)
        if not (replaced := accounting.replaced_by(cut, self.records, began)):
            return checked
        lost = replaced[0]
        files = {"receipt.json": lost.receipt, "opening.json": lost.opening}
        return replace(
            checked,
            deal="unproved",
            reason=f"it came after your cut at table {lost.table}, which {lost.loss},"
            " so the server may have dealt again",
            evidence=self.records.save(f"evidence/{lost.table}", files),
        )

    async def _look_up(self, earlier: KeptCut, since: float) -> None:
        witness = self.witnesses.get(earlier.table)
        is_fresh = witness and witness.in_play_at > max(since, time.time() - _FRESH_SECONDS)
        if witness and is_fresh and not witness.is_over:
            return
        found = await accounting.look_up(self._session, earlier)
        if isinstance(found, str):
            self.records.settle(earlier.place, found)
        elif found["ending"] is not None:
            await self.checked(earlier.place)
        elif accounting.is_old(earlier):
            self.records.settle(earlier.place)
        elif witness:
            witness.in_play_at = time.time()


def _trim(kept: dict[Any, T], most: int, keeps: Callable[[T], bool] = lambda _: False) -> None:
    """Forgets the oldest."""
    if len(kept) > most:
        kept.pop(next((key for key, value in kept.items() if not keeps(value)), None), None)
