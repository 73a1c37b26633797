"""What an operator can choose about the HTTP side."""

from ipaddress import ip_network
from typing import Annotated

from msgspec import Meta, Struct


class ApiSettings(Struct, frozen=True, kw_only=True):
    rate_limit: Annotated[
        int,
        Meta(ge=0, description="Requests a minute from one address. 0 lifts all its limits."),
    ] = 6000
    table_limit: Annotated[
        int,
        Meta(ge=1, description="New tables an hour from one address."),
    ] = 2000
    running_limit: Annotated[
        int,
        Meta(ge=1, description="Tables that one address has running at once."),
    ] = 1000
    storage_limit: Annotated[
        float,
        Meta(gt=0, le=10**9, description="Megabytes that one address may store in a day."),
    ] = 500
    work_limit: Annotated[
        float,
        Meta(gt=0, le=10**9, description="Minutes of the workers' CPU time a day for one address."),
    ] = 480
    memory_limit: Annotated[
        int,
        Meta(
            ge=0,
            description="Megabytes of a Redis, near which new games are refused. With 0 it is "
            "Redis's maxmemory, or else half of its machine's memory.",
        ),
    ] = 0
    player_limit: Annotated[
        int,
        Meta(ge=1, description="New players an hour from one address."),
    ] = 300
    registration: Annotated[
        bool,
        Meta(description="Let anybody become a player. `drey players add` works either way."),
    ] = True
    advice_limit: Annotated[
        int,
        Meta(ge=1, description="Hints and reviews a minute for one address."),
    ] = 300
    stream_limit: Annotated[
        int,
        Meta(ge=1, description="Open streams and long polls of one address, in one API process."),
    ] = 1000
    max_streams: Annotated[
        int,
        Meta(ge=1, description="Open streams and long polls in one API process."),
    ] = 20_000
    keep_alive: Annotated[
        float,
        Meta(gt=0, le=300, description="Seconds between comments on an idle stream."),
    ] = 15.0
    trusted_proxies: Annotated[
        tuple[str, ...],
        Meta(description="Addresses or networks of proxies whose X-Forwarded-For counts."),
    ] = ()
    cors_origins: Annotated[
        tuple[str, ...],
        Meta(description="Origins whose pages may call the API. * is any."),
    ] = ("*",)
    access_log: Annotated[
        bool,
        Meta(description="Log every request, and not only those that the server failed."),
    ] = False

    def __post_init__(self) -> None:
        for proxy in self.trusted_proxies:
            try:
                ip_network(proxy, strict=False)
            except ValueError:
                raise ValueError(f"the trusted proxy {proxy!r} is no address or network") from None
