"""The Redis that RQ runs on. It may lose everything, since due entries say what is to be done."""

from typing import Any

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry
from redis.sentinel import Sentinel

from drey.store.errors import BadSetting, Unavailable
from drey.store.redis.location import Location, locate
from drey.store.settings import StoreSettings


def connect_queue(settings: StoreSettings) -> Redis:
    """A blocking client that has answered once. Raises `BadSetting` or `Unavailable`."""
    if settings.queue_url is None:
        location = locate(settings.redis_url)
    else:
        location = locate(settings.queue_url, "--queue-url")
    if location.kind == "cluster":
        raise BadSetting("the job queue cannot run on a cluster: give --queue-url a plain Redis")
    client = _client(location, settings.redis_timeout)
    try:
        client.ping()
    except RedisError as error:
        raise Unavailable(f"cannot use Redis at {location} for the job queue: {error}") from None
    return client


def _client(location: Location, timeout: float) -> Redis:
    quick: dict[str, Any] = {
        "socket_timeout": timeout,
        "socket_connect_timeout": timeout,
        "retry": Retry(NoBackoff(), 1),
        "protocol": 2,
    }
    if location.tls:
        quick["ssl"] = True
    options = location.options | quick
    if location.kind == "sentinel":
        sentinels: Any = Sentinel
        asked = sentinels(location.seeds, sentinel_kwargs=location.sentinel_options | quick)
        master: Redis = asked.master_for(location.service, **options)
        return master
    host, port = location.seeds[0]
    return Redis(host, port, **options) if port else Redis(unix_socket_path=host, **options)
