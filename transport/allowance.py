"""Keeping to a server's rate limit, by the RateLimit header fields of its answers."""

import re
import time

import httpx

_LEFT = re.compile(r'"requests";\s*r=(\d{1,9});\s*t=(\d{1,9})')
_QUOTA = re.compile(r'"requests";\s*q=(\d{1,9})')
_LONGEST_WINDOW_SECONDS = 60
_CAUTION = 2
"""Others at the address may spend it too. What they leave is used as the window runs out."""


class Allowance:
    """Half may go at once. The rest is spread out, or clocks would run out in one long wait."""

    def __init__(self) -> None:
        self._next_at = 0.0
        self._renewed_at = 0.0
        self._seconds_a_request = 0.0

    def book(self, requests: int) -> float:
        """The seconds until a call may go. It keeps later ones back by so many `requests`."""
        now = time.monotonic()
        at = max(now, self._next_at)
        self._next_at = max(at, min(at + requests * self._seconds_a_request, self._renewed_at))
        return at - now

    def heed(self, headers: httpx.Headers, reserve: int) -> None:
        """With fewer than `reserve` requests left, the next call waits for a new window."""
        # An answer from a cache has the allowance of whoever asked first.
        if "Age" in headers or not (found := _LEFT.search(headers.get("RateLimit", ""))):
            return
        left, seconds = int(found[1]), min(int(found[2]), _LONGEST_WINDOW_SECONDS)
        quota = _QUOTA.search(headers.get("RateLimit-Policy", ""))
        is_half_spent = quota and 2 * left < int(quota[1])
        self._seconds_a_request = _CAUTION * seconds / (left + 1) if is_half_spent else 0
        self._renewed_at = time.monotonic() + seconds
        if left < reserve:
            self._next_at = self._renewed_at
