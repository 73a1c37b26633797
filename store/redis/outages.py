"""Telling the operator once that Redis is away, and once that it is back."""

import logging

log = logging.getLogger("drey.redis")


class Outages:
    def __init__(self) -> None:
        self._is_away = False

    def note_failure(self, error: Exception) -> None:
        if not self._is_away:
            log.warning(
                "waiting for Redis: %s. See that it runs and has room; all then goes on by itself",
                str(error).rstrip("."),
            )
        self._is_away = True

    def note_success(self) -> None:
        if self._is_away:
            log.info("Redis is back")
        self._is_away = False
