"""Rate limits, in the words of the IETF's RateLimit header fields."""

from drey.api.http.answer import Header
from drey.api.http.problems import ProblemError
from drey.store.counters.rates import Rates


class RateLimit:
    """So many calls for each caller in each window, over all processes."""

    def __init__(self, name: str, limit: int, seconds: int) -> None:
        self._name = name
        self._limit = limit
        self._seconds = seconds
        self._policy = b"ratelimit-policy", f'"{name}";q={limit};w={seconds}'.encode()

    async def spend(self, rates: Rates, caller: str, headers: list[Header]) -> None:
        """Counts one call, and adds what is left to `headers` whether or not it is refused."""
        allowance = await rates.take(self._name, caller, self._limit, self._seconds)
        wait = allowance.reset_seconds
        left = f'"{self._name}";r={allowance.remaining};t={wait}'
        headers += self._policy, (b"ratelimit", left.encode())
        if not allowance.allowed:
            detail = f"the limit on {self._name} is {self._limit} in {self._seconds} s"
            raise ProblemError("rate_limited", f"{detail}; try again in {wait} s", retry_after=wait)
