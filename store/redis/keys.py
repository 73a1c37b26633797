"""The names of everything in Redis. They are a stored format: see docs/storage.md."""

import re
import zlib
from typing import Literal, get_args

SHARDS = 64
STREAM_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")

TableAgenda = Literal["people", "bots", "idle"]
"""Bot turns and deadlines where a person plays, bot turns where none does, and last activity."""
Advice = Literal["hints", "reviews", "auto-reviews"]
Agenda = TableAgenda | Advice

TABLE_AGENDAS: tuple[TableAgenda, ...] = get_args(TableAgenda)
ADVICE_AGENDAS: tuple[Advice, ...] = get_args(Advice)

STREAM_PATTERN = "drey:{*}:table:*"
CURRENT_KEY = "drey:{server}:key"
KNOWN_KEYS = "drey:{server}:keys"
ARCHIVE_FOLDERS = "drey:{server}:archive-folders"
HAS_ARCHIVE = "drey:{server}:archived"
"""Set by earlier versions, which did not say where."""
RATED_CLOCKS_SINCE = "drey:{server}:rated-clocks-since"
LIMITS = "drey:{server}:limits"
UPTIME = "drey:{server}:uptime"
LAST_RETURN = "drey:{server}:last-return"
DOUBTED_AT = "drey:{server}:doubted-at"
METRIC_TOTALS = "drey:{metrics}:totals"
METRIC_PROCESSES = "drey:{metrics}:processes"
SET_ASIDE = "drey:{server}:set-aside"
TAKEN_IN = "drey:{server}:taken-in"
BEING_TAKEN_IN = "drey:{server}:being-taken-in"
LEDGER_HEAD = "drey:{ledger}:head"
LEDGER_QUEUE = "drey:{ledger}:queue"
LEDGER_QUEUE_DIGESTS = "drey:{ledger}:queue-digests"
LEDGER_TILES = "drey:{ledger}:tiles"
LEDGER_PLACES = "drey:{ledger}:places"
STANDINGS = "drey:{ledger}:standings"
LEADERBOARDS = "drey:{ledger}:leaderboards"
TOURNAMENT_LIST = "drey:{tournaments}:list"
TOURNAMENT_SWEEP = "drey:{tournaments}:sweep"
SEEKERS = "drey:{seeks}:seekers"
DUE_CHANNEL = "drey:due"
OUTBOX_CHANNEL = "drey:outbox"
ACCOUNTS_CHANNEL = "drey:accounts"
LEDGER_CHANNEL = "drey:ledger"


def shard_of(id: str) -> int:
    return zlib.crc32(id.encode()) % SHARDS


def stream(id: str, kind: str = "table") -> str:
    return f"drey:{{{shard_of(id)}}}:{kind}:{id}"


def stream_pattern(kind: str) -> str:
    return f"drey:{{*}}:{kind}:*"


def id_in(stream_key: str) -> str:
    return stream_key.rpartition(":")[2]


def retry_notes(id: str, kind: str) -> str:
    return f"drey:{{{shard_of(id)}}}:retries:{kind}:{id}"


def agenda(name: Agenda, shard: int = 0) -> str:
    return f"drey:{{{'advice' if name in ADVICE_AGENDAS else shard}}}:due:{name}"


def callers(name: Agenda, shard: int = 0) -> str:
    """Whose each member of an agenda is. A shard's agendas share one."""
    return (
        f"drey:{{advice}}:callers:{name}" if name in ADVICE_AGENDAS else f"drey:{{{shard}}}:callers"
    )


def running(caller_digest: str) -> str:
    return f"drey:running:{caller_digest}"


def caller_of(handle: str) -> str:
    return f"drey:caller-of:{handle}"


def usage(caller_digest: str) -> str:
    return f"drey:usage:{caller_digest}"


def ended(shard: int) -> str:
    return f"drey:{{{shard}}}:ended"


def lobby(shard: int) -> str:
    return f"drey:{{{shard}}}:lobby"


def outbox(shard: int) -> str:
    return f"drey:{{{shard}}}:outbox"


def cursors(shard: int) -> str:
    return f"drey:{{{shard}}}:outbox:cursors"


def outbox_lease(shard: int) -> str:
    return f"drey:{{{shard}}}:outbox:lease"


def feed(owner: str) -> str:
    return f"drey:{{{shard_of(owner)}}}:feed:{owner}"


def feed_positions(owner: str) -> str:
    """How far a player has been told of each table."""
    return f"drey:{{{shard_of(owner)}}}:marks:{owner}"


def lists(owner: str) -> str:
    return f"drey:{{{shard_of(owner)}}}:lists:{owner}"


def met(owner: str) -> str:
    return f"drey:{{{shard_of(owner)}}}:met:{owner}"


def seek_pool(name: str) -> str:
    return f"drey:{{seeks}}:pool:{name}"


def sign_in(user_code: str) -> str:
    return f"drey:sign-in:{user_code}"


def bot_games(owner: str) -> str:
    return f"drey:{{{shard_of(owner)}}}:bot-games:{owner}"


def tournaments_of(part: str, handle: str) -> str:
    return f"drey:{{tournaments}}:{part}:{handle}"


def barrier(shard: int) -> str:
    return f"drey:{{{shard}}}:barrier"


def answer(kind: Advice, subject: str) -> str:
    """Also the channel on which the answer is announced."""
    return f"drey:{{advice}}:{kind}:{subject}"


def rate(name: str, caller_digest: str) -> str:
    return f"drey:rate:{name}:{caller_digest}"


def feed_channel(owner: str) -> str:
    return f"drey:feed:{owner}"


def worker_channel(name: str) -> str:
    return f"drey:worker:{name}"


def process_channel(name: str) -> str:
    return f"drey:process:{name}"


def attended_channel(name: Agenda) -> str:
    return f"drey:attended:{name}"


def table_channel(table_id: str) -> str:
    return f"drey:table:{table_id}"
