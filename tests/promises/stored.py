"""What a server stored, as a backup and as Redis's raw keys. To freeze a new storage format:

python -m tests.promises.stored FOLDER_NAME

A folder that has been released is never written again.
"""

import gzip
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import redis

from drey.domain.catalog import GAMES
from tests.api.client import Api, Caller, ok, play
from tests.server import DREY, Server

RELEASED = Path(__file__).with_name("released")
RETRY_KEY = {"Idempotency-Key": "3f1c9a52-7be4-4d06-a1c8-52e0d9b7f634"}
SHORT = {"nuts": {"goal": 4}, "squirrels": {"shorter_fall": True}}


def dump(client):
    """Every key by its plain contents, since DUMP's own form is not read by every Redis.

    Bytes are written as Latin-1. The job queue, which may be lost at any time, is left out.
    """
    readers = {
        b"stream": lambda key: client.execute_command("XRANGE", key, "-", "+"),
        b"zset": lambda key: client.zrange(key, 0, -1, withscores=True),
        b"hash": client.hgetall,
        b"set": lambda key: sorted(client.smembers(key)),
        b"string": client.get,
    }
    keys = [(key, client.type(key)) for key in sorted(client.keys("drey:*"))]
    return _as_text([(key, kind, readers[kind](key)) for key, kind in keys])


def load(client, dumped):
    for key, kind, value in _as_bytes(dumped):
        if kind == b"stream":
            for entry_id, fields in value:
                client.xadd(key, fields, id=entry_id)
        elif kind == b"zset":
            client.zadd(key, dict(value))
        elif kind == b"hash":
            client.hset(key, mapping=value)
        elif kind == b"set":
            client.sadd(key, *value)
        else:
            client.set(key, value)


def _converted(node, kind, convert):
    if isinstance(node, dict):
        return {convert(key): _converted(value, kind, convert) for key, value in node.items()}
    if isinstance(node, list | tuple):
        return [_converted(item, kind, convert) for item in node]
    return convert(node) if isinstance(node, kind) else node


def _as_text(node):
    return _converted(node, bytes, lambda value: value.decode("latin-1"))


def _as_bytes(node):
    return _converted(node, str, lambda value: value.encode("latin-1"))


def read(path):
    return json.loads(gzip.decompress(path.read_bytes()))


def restore(folder, source, redis_url):
    if source == "backup":
        subprocess.run([*DREY, "import", folder / "backup", "--redis-url", redis_url], check=True)
    else:
        with redis.Redis.from_url(redis_url) as client:
            load(client, read(folder / "keys.json.gz"))


def write(path, value):
    path.write_bytes(gzip.compress(json.dumps(value).encode(), mtime=0))


def _tables(api, game):
    """Waiting, in play with a person to move, finished, and in play with a bot to move."""
    terms = {"game": game, "name": "Nørth 🐿️", "listed": True, "options": SHORT.get(game, {})}
    waiting = api.create(seats=3, **terms)
    ok(waiting.post("chat", headers=RETRY_KEY, text="anyone?"))
    del terms["name"]
    playing, finished = api.people(**terms), api.people(**terms)
    play(playing, moves=12)
    play(finished, moves=10_000)
    bot_due = api.create(name="North", **terms)
    ok(bot_due.post("start", first_seat=1, entropy="salt and pepper"))
    return [[waiting], playing, finished, [bot_due]]


def freeze(folder, scratch):
    folder.mkdir()
    with Server(scratch, workers=0) as server, Api(server.url) as api:
        tables = [
            {
                "id": people[0].table,
                "tokens": [person.token for person in people],
                "views": [person.view() for person in people],
                "events": Caller(api, people[0].table).events(),
            }
            for game in GAMES
            for people in _tables(api, game)
        ]
        write(folder / "answers.json.gz", tables)
        with redis.Redis.from_url(server.redis_url) as client:
            write(folder / "keys.json.gz", dump(client))
        export = [*DREY, "export", folder / "backup", "--redis-url", server.redis_url]
        subprocess.run(export, check=True)
        archive = [*DREY, "archive", "--archive-dir", folder / "archive", *export[-2:]]
        subprocess.run(archive, check=True)
        shutil.copyfile(server.key_file, folder / "test-server.key")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        freeze(RELEASED / sys.argv[1], scratch)
