"""What an operator who holds the real key can do to a history. Shares no code with the audit."""

import hashlib
import json

import rfc8785

from drey.domain.record.secret import framed
from tests.audit.tables import KEY


def parsed(local):
    return [json.loads(line) for line in local.history().splitlines()]


def written(events):
    lines = (json.dumps(event, separators=(",", ":"), ensure_ascii=False) for event in events)
    return "".join(f"{line}\n" for line in lines).encode()


def first(events, kind, **fields):
    return next(e for e in events if e["type"] == kind and fields.items() <= e["data"].items())


def inserted(events, before, kind, **data):
    """Returns the version that the new event will have."""
    place = before["version"] - 1
    events.insert(place, {**before, "at": events[place - 1]["at"], "type": kind, "data": data})
    return place + 1


def resealed(events, secret=None, key=KEY):
    """Hashed afresh. With a `secret` it is numbered and salted too, and with a `key` signed."""
    head = ""
    for version, event in enumerate(events, 1):
        event.pop("hash", None)
        if secret:
            event.update(version=version, salt=secret.salt(version))
        if key and event["type"] == "table_ended":
            event["data"].pop("signature", None)
            event["data"]["public_key"] = key.public_key
            message = framed("drey/signature", head, rfc8785.dumps(event))
            event["data"]["signature"] = key.sign(message)
        head = event["hash"] = hashlib.sha256(head.encode() + rfc8785.dumps(event)).hexdigest()
    return written(events)


def places(value):
    """Every (container, key) in a JSON value, however deep."""
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def found(report):
    return report.verdict, report.fault and report.fault.version, report.fault and report.fault.kind
