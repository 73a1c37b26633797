"""Whether a Redis can be trusted with tables."""

from redis.exceptions import NoPermissionError, ResponseError

from drey.store.errors import BadSetting
from drey.store.redis import keys
from drey.store.redis.link import Link
from drey.store.redis.location import Node

OLDEST_REDIS = 7
_YES_OR_NO: dict[str | None, str] = {"1": "yes", "0": "no"}


async def require_fit(link: Link) -> None:
    for node in link.topology.masters:
        info = await _info(link, node)
        if int(info.get("redis_version", str(OLDEST_REDIS)).split(".")[0]) < OLDEST_REDIS:
            found = info["redis_version"]
            raise BadSetting(f"this is Redis {found}; Drey needs {OLDEST_REDIS}.0 or later")
        if info.get("cluster_enabled") == "1" and link.topology.location.kind != "cluster":
            raise BadSetting("this Redis is a cluster, so its URL must start with redis+cluster://")


async def require_channels(link: Link) -> None:
    """A new Redis user has none, and without them nobody would hear of a move."""
    try:
        await link.ask(link.topology.masters[0], "PUBLISH", keys.table_channel(""), "")
    except NoPermissionError:
        raise BadSetting("this Redis user may not publish: allow it `+@pubsub &drey:*`") from None


async def warnings(link: Link) -> list[str]:
    found = []
    for node in link.topology.masters:
        info = await _info(link, node)
        policy = info.get("maxmemory_policy") or await _setting(link, node, "maxmemory-policy")
        appends = _YES_OR_NO.get(info.get("aof_enabled"))
        appends = appends or await _setting(link, node, "appendonly")
        sync = await _setting(link, node, "appendfsync")
        if policy not in (None, "noeviction"):
            found.append(
                f"Redis evicts keys when it is full (maxmemory-policy {policy}), "
                "which can delete whole tables. Set it to noeviction."
            )
        if appends == "no":
            found.append(
                "Redis keeps no append-only file, so a restart loses moves or whole tables. "
                "Set appendonly yes and appendfsync always."
            )
        elif sync not in (None, "always"):
            found.append(
                f"Redis does not sync each write (appendfsync {sync}), "
                "so a power cut can lose the last moves. Set it to always."
            )
        if None in (policy, appends, sync):
            found.append(
                "Drey could not check that Redis is durable, since INFO or CONFIG GET is withheld. "
                "See that it has appendonly yes, appendfsync always and maxmemory-policy "
                "noeviction."
            )
        if int(replicas := info.get("connected_slaves", link.replicas)) < link.replicas:
            found.append(
                f"Commands wait for {link.replicas} replicas and Redis has {replicas}, "
                "so they will fail until more connect."
            )
    return list(dict.fromkeys(found))


async def _info(link: Link, node: Node) -> dict[str, str]:
    try:
        text = await link.ask(node, "INFO")
    except ResponseError:
        return {}  # Hosted servers may withhold it.
    return dict(line.split(":", 1) for line in text.decode().splitlines() if ":" in line)


async def _setting(link: Link, node: Node, name: str) -> str | None:
    try:
        reply = await link.ask(node, "CONFIG", "GET", name)
    except ResponseError:
        return None
    return reply[1].decode() if reply else None
