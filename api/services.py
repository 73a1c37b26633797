"""What all the calls of one process share."""

from drey.api.addresses import Addresses
from drey.api.quotas import Quota
from drey.api.settings import ApiSettings
from drey.api.waits import Waits
from drey.store.store import Store


class Services:
    def __init__(self, store: Store, settings: ApiSettings) -> None:
        self.store = store
        self.settings = settings
        self.addresses = Addresses(settings.trusted_proxies)
        self.waits = Waits(settings, store.metrics)
        self.requests = Quota("requests", settings.rate_limit, 60)
        self.new_tables = Quota("tables", settings.table_limit, 3600)
        self.advice = Quota("advice", settings.advice_limit, 60)
