"""Writing a table's past anew in Redis, with every salt and hash as the referee would make it."""

import redis

from drey.domain.record.codec import decode_events, encode_event
from drey.domain.record.events import Unhashed
from drey.domain.record.secret import Secret
from drey.store.redis import keys

_LINE, _SECRET = b"e", b"s"


def rewrite(server, table_id, edit, secret=None):
    """`edit` gives the fact to record in the place of each."""
    name = keys.stream(table_id)

    def replace_stream(pipeline):
        entries = pipeline.xrange(name)
        first = entries[0][1]
        salts = secret or Secret(first[_SECRET])
        first[_SECRET] = salts.value
        events = list(decode_events(fields[_LINE] for _, fields in entries))
        pipeline.multi()
        pipeline.delete(name)
        head = ""
        for (place, fields), old in zip(entries, events, strict=True):
            salt = salts.salt(old.version)
            new = Unhashed(old.version, old.at, old.type, edit(old.data), salt).chained(head)
            pipeline.xadd(name, fields | {_LINE: encode_event(new)}, id=place)
            head = new.hash

    with redis.Redis.from_url(server.redis_url) as client:
        client.transaction(replace_stream, name)
