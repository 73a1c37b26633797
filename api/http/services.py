"""What all the calls of one process share."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from drey.api.http.addresses import Addresses
from drey.api.http.rate_limits import RateLimit
from drey.api.http.waits import Waits
from drey.api.settings import ApiSettings
from drey.services.container import Services


class Resources:
    def __init__(self, store: Services, settings: ApiSettings) -> None:
        self.store = store
        self.settings = settings
        self.addresses = Addresses(settings.trusted_proxies)
        self.waits = Waits(settings, store.metrics)
        self.requests = RateLimit("requests", settings.rate_limit, 60)
        self.new_tables = RateLimit("tables", settings.table_limit, 3600)
        self.new_players = RateLimit("players", settings.player_limit, 3600)
        self.advice = RateLimit("advice", settings.advice_limit, 60)

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        """Opens the store, and does this process's share of the work that no call asks for."""
        async with (
            self.store as store,
            store.uptime.serving(),
            store.following.running(store.intake.run(), store.director.run()),
        ):
            yield
