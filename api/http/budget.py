"""Charges each request to its address's budget.

A POST needs `WRITE`, and any other method nothing, unless its handler or controller has a `need`.
"""

from litestar.types import ASGIApp, Receive, Scope, Send

from drey.api.http.middleware import exchange_of
from drey.api.settings import ApiSettings
from drey.services.budgets import MEGABYTE, MINUTE, NOTHING, WRITE
from drey.services.container import Services
from drey.store.counters.usage import Limits


def limits_of(settings: ApiSettings) -> Limits:
    memory = settings.memory_limit * MEGABYTE
    if not settings.rate_limit:
        return Limits(memory=memory)
    stored, worked = settings.storage_limit * MEGABYTE, settings.work_limit * MINUTE
    return Limits(settings.running_limit, round(stored), round(worked), memory)


def charge_to_address(app: ASGIApp) -> ASGIApp:
    async def charged(scope: Scope, receive: Receive, send: Send) -> None:
        services: Services = scope["litestar_app"].state["services"]
        caller = services.callers.digest(exchange_of(scope).address)
        usual = WRITE if scope.get("method") == "POST" else NOTHING
        await services.budgets.require(caller, scope["route_handler"].opt.get("need", usual))
        with services.budgets.charging(caller) as meter:
            meter.player = scope["user"].handle if scope.get("user") else ""
            await app(scope, receive, send)

    return charged
