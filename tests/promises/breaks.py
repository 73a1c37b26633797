"""The ways in which a new interface would break a program written against an old one."""

_LOWER = ("minimum", "exclusiveMinimum", "minLength", "minItems")
_UPPER = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
_NEW_DEFAULTS = {("--wait-replicas", "0", "None")}
"""Flags whose default has changed from and to these, each with its step in the changelog."""


def breaks(old, new):
    found = list(_Http(old["http"], new["http"]).breaks())
    for part in ("commands", "python"):
        for name, parameters in old[part].items():
            if name in new[part]:
                found += _call_breaks(name, parameters, new[part][name])
            else:
                found.append(f"{name} is gone")
    return found


def _call_breaks(name, old, new):
    def positional(parameters):
        return [parameter for parameter in parameters if parameter["by_position"]]

    matched = []
    for was in old:
        if was["by_position"]:
            place = next(n for n, other in enumerate(positional(old)) if other is was)
            same = positional(new)[place : place + 1]
        else:
            same = new
        now = next((p for p in same if set(was["names"]) <= set(p["names"])), None)
        if now is None or _has_changed(was, now):
            yield f"{name}: {' '.join(was['names']) or 'an argument'} is gone or has changed"
        matched.append(id(now))
    for now in new:
        if now["required"] and id(now) not in matched:
            yield f"{name}: {' '.join(now['names']) or 'an argument'} is newly required"


def _has_changed(was, now):
    return (
        now.get("takes") != was.get("takes")
        or (now.get("default") != was.get("default") and not _may_have_new_default(was, now))
        or now["required"] > was["required"]
        or not set(was.get("choices", ())) <= set(now.get("choices", ()))
        or _is_tighter(was, now)
    )


def _may_have_new_default(was, now):
    """It is announced, or a raised limit, with which a server accepts all that it did."""
    if (*was["names"][:1], was.get("default"), now.get("default")) in _NEW_DEFAULTS:
        return True
    is_limit = any(name.endswith("-limit") for name in was["names"])
    return is_limit and 0 < float(was["default"]) < float(now["default"])


class _Http:
    """What was accepted must still be, and what was sent must still be. Unions may gain members."""

    def __init__(self, old, new):
        self.old, self.new = old, new
        self.seen = set()

    def breaks(self):
        # Generated clients name their classes after the schemas.
        for name in self.old["components"]["schemas"].keys() - self.new["components"]["schemas"]:
            yield f"the schema {name} is gone"
        for path, methods in self.old["paths"].items():
            for method, was in methods.items():
                now = self.new["paths"].get(path, {}).get(method, {})
                if now.get("operationId") != was["operationId"]:
                    yield f"{method} {path} is gone or renamed"
                else:
                    yield from self._operation(was["operationId"], was, now)

    def _operation(self, name, was, now):
        if not all(_is_allowed(way, now) for way in was.get("security", [{}])):
            yield f"{name} asks for other credentials"
        yield from self._schema(name, _request(was), _request(now), is_request=True)
        for status, answer in was["responses"].items():
            kept = now["responses"].get(status, {})
            for header in answer.get("headers", {}).keys() - kept.get("headers", {}):
                yield f"{name} {status} no longer sends {header}"
            for code in set(answer.get("x-codes", ())) - set(kept.get("x-codes", ())):
                yield f"{name} {status} no longer has the code {code}"
            where = f"{name} {status}"
            yield from self._schema(where, _content(answer), _content(kept), is_request=False)

    def _schema(self, where, was, now, is_request):
        was = was if is_request else _without_room_for_values(was)
        if is_request and "default" in was and now.get("default") != was["default"]:
            yield f"{where} has another default"
        if "$ref" in was:
            where = was["$ref"].rpartition("/")[2]
            if (visit := (where, now.get("$ref"), is_request)) in self.seen:
                return
            self.seen.add(visit)
        was, now = _resolved(was, self.old), _resolved(now, self.new)
        if _members(was) or _members(now):
            yield from self._union(
                where, _members(was) or [was], _members(now) or [now], is_request
            )
            return
        if (was.get("type"), was.get("const")) != (now.get("type"), now.get("const")):
            yield f"{where} has another type"
        if "enum" in now and not set(was.get("enum", [None])) <= set(now["enum"]):
            yield f"{where} has lost values"
        if is_request and _is_tighter(was, now):
            yield f"{where} accepts less"
        needed, given = (now, was) if is_request else (was, now)
        for name in set(needed.get("required", ())) - set(given.get("required", ())):
            yield f"{where}.{name} is {'newly required' if is_request else 'no longer always sent'}"
        for name, part in was.get("properties", {}).items():
            if name in now.get("properties", {}):
                yield from self._schema(
                    f"{where}.{name}", part, now["properties"][name], is_request
                )
            else:
                yield f"{where}.{name} is gone"
        if "items" in was:
            yield from self._schema(f"{where}[]", was["items"], now.get("items", {}), is_request)

    def _union(self, where, old_members, new_members, is_request):
        kinds = {_kind(member): member for member in new_members}
        for member in old_members:
            if _kind(member) in kinds:
                yield from self._schema(where, member, kinds[_kind(member)], is_request)
            else:
                yield f"{where} can no longer be {_kind(member)}"
        if not is_request and "null" in kinds and "null" not in map(_kind, old_members):
            yield f"{where} may now be null"


def _request(operation):
    """Its parameters and body, as the properties of one object."""
    parts = {f"{p['in']}:{p['name']}": p for p in operation.get("parameters", ())}
    if body := operation.get("requestBody"):
        parts["body"] = {"schema": _content(body), "required": body.get("required")}
    return {
        "properties": {name: part["schema"] for name, part in parts.items()},
        "required": [name for name, part in parts.items() if part.get("required")],
    }


def _content(message):
    media = message.get("content", {})
    return {"properties": {kind: value.get("schema", {}) for kind, value in media.items()}}


def _resolved(schema, document):
    if "$ref" not in schema:
        return schema
    return document["components"]["schemas"].get(schema["$ref"].rpartition("/")[2], {})


def _without_room_for_values(schema):
    """The record of 0.2 has "or any string" beside some enums, which no answer ever held."""
    members = [one for one in schema.get("anyOf", ()) if one != {"type": "string"}]
    if not members or "$ref" not in members[0]:
        return schema
    return {"anyOf": members} if members[1:] else members[0]


def _members(schema):
    return schema.get("oneOf") or schema.get("anyOf")


def _kind(schema):
    return schema.get("$ref") or schema.get("type") or "a choice"


def _is_tighter(was, now):
    return (
        any(key in now and (key not in was or now[key] > was[key]) for key in _LOWER)
        or any(key in now and (key not in was or now[key] < was[key]) for key in _UPPER)
        # A pattern may gain alternatives at its end.
        or ("pattern" in now and not f"{now['pattern']}|".startswith(f"{was.get('pattern')}|"))
    )


def _is_allowed(way, operation):
    """A token that was issued with no scopes has them all."""
    return any(
        way.keys() == allowed.keys() and all(way[name] in ([], allowed[name]) for name in way)
        for allowed in operation.get("security", [{}])
    )
