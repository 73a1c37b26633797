"""Metrics, recorded in the process and summed in Redis, so that any process can report them all."""

import asyncio
import os
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

import msgspec
from msgspec import Struct
from prometheus_client import Metric, generate_latest
from prometheus_client.registry import Collector

from drey.domain.terms import Millis
from drey.store import clock
from drey.store.redis import keys
from drey.store.redis.batching import Argument
from drey.store.redis.link import Link, Script, pairs, text_of
from drey.store.redis.listener import Listener

FAMILIES = {
    "drey_http_requests_total": ("counter", "HTTP requests answered."),
    "drey_http_request_seconds": ("histogram", "Time taken to answer an HTTP request."),
    "drey_open_streams": ("gauge", "Event streams and long polls that are open."),
    "drey_appends_total": ("counter", "Commands whose events were appended."),
    "drey_conflicts_total": ("counter", "Appends that found a newer tip, and were decided again."),
    "drey_queue_depth": ("gauge", "Work that is due and waits for a worker."),
    "drey_follower_lag_seconds": ("gauge", "The age of the oldest milestone not yet followed."),
    "drey_ledger_entries": ("gauge", "Entries that the ledger has published."),
    "drey_workers": ("gauge", "Workers that are alive."),
    "drey_bot_wait_seconds": ("histogram", "Time from a bot's turn being due to its search."),
    "drey_bot_search_seconds": ("histogram", "Time taken by a bot's search."),
    "drey_bot_fallbacks_total": ("counter", "Bot moves made without the search, which failed."),
}
BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0)

Labels = tuple[tuple[str, str], ...]
Series = tuple[str, Labels, int]
"""A family, its labels, and for a histogram the number of a bucket or `_SUM`."""

_SUM = -1
_REPORT = Script("report_metrics")
_GAUGES_LAST: Millis = 10_000
"""Or for as long as their process stays subscribed, which takes no write."""
_PROBES = ("check_alive", "check_ready")
"""Routes whose counts wait for the next report, so that a health check wakes no disk."""


class _Report(Struct):
    at: Millis
    number: int
    gauges: list[tuple[Series, float]]


class Metrics:
    """Recording is synchronous and touches only a dictionary. Names come from `FAMILIES`."""

    def __init__(self, link: Link, listener: Listener) -> None:
        self._link = link
        self._listener = listener
        self._process = os.urandom(8).hex()
        self._counts: defaultdict[Series, float] = defaultdict(float)
        self._gauges: defaultdict[Series, float] = defaultdict(float)
        self._reports = 0
        self._unsent: list[Argument] = []
        self._reported_gauges: dict[Series, float] = {}
        self._sending = asyncio.Lock()

    def count(self, name: str, **labels: str) -> None:
        self._counts[name, tuple(labels.items()), 0] += 1

    def observe(self, name: str, seconds: float, **labels: str) -> None:
        labelled = tuple(labels.items())
        self._counts[name, labelled, bisect_left(BUCKETS, seconds)] += 1
        self._counts[name, labelled, _SUM] += seconds

    def adjust(self, name: str, change: float, **labels: str) -> None:
        """Moves this process's share of a gauge, which lapses soon after the process dies."""
        self._gauges[name, tuple(labels.items()), 0] += change

    async def flush(self, *, with_probes: bool = False) -> None:
        """A report that fails is kept and sent again as it was, so that it counts once."""
        async with self._sending:
            await self._send()
            if self._has_news() or (with_probes and self._counts):
                self._draft_report()
            await self._send()

    async def exposition(self, measured: Mapping[Series, float]) -> bytes:
        """Prometheus text for all processes, together with gauges that the caller `measured`."""
        await self.flush(with_probes=True)
        values: defaultdict[Series, float] = defaultdict(float, measured)
        for field, total in pairs(await self._link.call("HGETALL", keys.METRIC_TOTALS)):
            with suppress(ValueError):  # One that is damaged is left out.
                name, labels, part = msgspec.json.decode(field, type=Series)
                values[name, tuple(sorted(labels)), part] += float(total)
        lapsed = []
        for process, text in pairs(await self._link.call("HGETALL", keys.METRIC_PROCESSES)):
            if (report := await self._if_alive(text_of(process), text)) is None:
                lapsed.append(process)
            else:
                for series, value in report.gauges:
                    values[series] += value
        if lapsed:
            await self._link.call("HDEL", keys.METRIC_PROCESSES, *lapsed)
        return generate_latest(_Snapshot(values))

    async def _if_alive(self, process: str, text: bytes) -> _Report | None:
        with suppress(ValueError):
            report = msgspec.json.decode(text, type=_Report)
            is_fresh = abs(clock.now() - report.at) <= _GAUGES_LAST
            if is_fresh or await self._link.is_heard(keys.process_channel(process)):
                return report
        return None

    def _has_news(self) -> bool:
        routes = (dict(labels).get("route") for _, labels, _ in self._counts)
        return self._gauges != self._reported_gauges or any(each not in _PROBES for each in routes)

    def _report_gauges_again(self, _news: bytes | None) -> None:
        """While this process was not subscribed, another may have taken it for dead."""
        self._reported_gauges = {}

    def _draft_report(self) -> None:
        if self._gauges:
            self._listener.hear(keys.process_channel(self._process), self._report_gauges_again)
        self._reported_gauges = dict(self._gauges)
        self._reports += 1
        report = _Report(clock.now(), self._reports, list(self._gauges.items()))
        self._unsent = [self._process, msgspec.json.encode(report)]
        for series, amount in self._counts.items():
            self._unsent += (msgspec.json.encode(series), amount)
        self._counts.clear()

    async def _send(self) -> None:
        if self._unsent:
            await self._link.run(
                _REPORT, [keys.METRIC_TOTALS, keys.METRIC_PROCESSES], *self._unsent
            )
            self._unsent = []


class _Snapshot(Collector):
    def __init__(self, values: Mapping[Series, float]) -> None:
        self._values = values

    def collect(self) -> Iterator[Metric]:
        for name, (kind, meaning) in FAMILIES.items():
            family = Metric(name.removesuffix("_total"), meaning, kind)
            used = sorted({labels for known, labels, _ in self._values if known == name})
            for labels in used or [()]:
                if kind == "histogram":
                    self._add_histogram(family, labels)
                else:
                    family.add_sample(name, dict(labels), self._values.get((name, labels, 0), 0))
            yield family

    def _add_histogram(self, family: Metric, labels: Labels) -> None:
        name, count = family.name, 0.0
        for bucket, bound in enumerate((*BUCKETS, "+Inf")):
            count += self._values.get((name, labels, bucket), 0)
            family.add_sample(f"{name}_bucket", dict(labels, le=str(bound)), count)
        family.add_sample(f"{name}_count", dict(labels), count)
        family.add_sample(f"{name}_sum", dict(labels), self._values.get((name, labels, _SUM), 0))
