"""What an operator can say about storage. API processes and workers should be told the same."""

from typing import Annotated

from msgspec import Meta, Struct

from drey.domain.ledger.checkpoints import ORIGIN_PATTERN


class StoreSettings(Struct, frozen=True, kw_only=True):
    redis_url: Annotated[
        str | None,
        Meta(
            description="The Redis that holds the tables: redis://, rediss://, unix://, "
            "redis+sentinel:// or redis+cluster://."
        ),
    ] = None
    queue_url: Annotated[
        str | None,
        Meta(description="A Redis of its own for the job queue. Workers on a Cluster need one."),
    ] = None
    archive_dir: Annotated[
        str | None,
        Meta(
            description="The folder of archived tables, shared by all processes. It is remembered. "
            "A server with its own Redis has one in its data folder."
        ),
    ] = None
    bot_delay: Annotated[
        float, Meta(description="Seconds before a bot moves, so that people can follow.", ge=0)
    ] = 0.6
    idle_days: Annotated[
        float, Meta(description="Days without an event after which a table is abandoned.", gt=0)
    ] = 30.0
    wait_replicas: Annotated[
        Annotated[int, Meta(ge=0)] | None,
        Meta(
            description="Replicas that must hold a command before it is answered. "
            "By default all that Redis has at the time."
        ),
    ] = None
    redis_timeout: Annotated[
        float, Meta(description="Seconds of silence after which Redis counts as away.", gt=0)
    ] = 3.0
    cached_tables: Annotated[
        int, Meta(description="Folded tables that each process keeps in memory.", ge=0)
    ] = 6000
    auto_reviews: Annotated[
        bool, Meta(description="Review players' games unasked, for their insights and puzzles.")
    ] = True
    advice_queue: Annotated[
        int, Meta(description="Hints, and reviews, that may wait for a worker.", ge=1)
    ] = 100
    retire_key: Annotated[
        str | None,
        Meta(description="To rotate the server key: the public key that the new one replaces."),
    ] = None
    ledger_origin: Annotated[
        Annotated[str, Meta(pattern=ORIGIN_PATTERN)] | None,
        Meta(
            description="The name in the ledger's checkpoints, such as example.org/v1/ledger. "
            "Without it the ledger keeps the name that it began with."
        ),
    ] = None
