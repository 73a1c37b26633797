"""A player who knows no rules."""

import contextlib
import json
import uuid

from tests.api.client import Caller, ok
from tests.api.contract import conforming
from tests.waiting import until


def items_in(lines):
    """The items of a feed's stream, as they come."""
    cursor = None
    for line in lines:
        name, _, value = line.partition(": ")
        if name == "id":
            cursor = value
        elif name == "data":
            item = conforming("FeedItem", json.loads(value))
            assert item["cursor"] == cursor
            yield item


class Player:
    def __init__(self, api, handle, token):
        self.api = api
        self.handle = handle
        self.token = token
        self.headers = {"Authorization": f"Bearer {token}"}

    @classmethod
    def new(cls, api, name="Ann", **more):
        handle = f"{name}-{uuid.uuid4().hex[:8]}"
        made = ok(api.post("/v1/players", json={"handle": handle, **more}), 201)
        return cls(api, handle, made["token"])

    def through(self, api):
        return Player(api, self.handle, self.token)

    def get(self, path, headers=None, **query):
        return self.api.get(f"/v1{path}", params=query, headers=self.headers | (headers or {}))

    def post(self, path, headers=None, **body):
        return self.api.post(f"/v1{path}", json=body, headers=self.headers | (headers or {}))

    def delete(self, path):
        return self.api.delete(f"/v1{path}", headers=self.headers)

    def at(self, table):
        return Caller(self.api, table, self.token)

    def create(self, game="truffles", seats=2, **terms):
        made = self.post("/tables", game=game, seats=seats, bot_level="easy", **terms)
        return self.at(ok(made, 201)["table"]["id"])

    def sit(self, table):
        ok(self.post(f"/tables/{table}/seats"), 201)
        return self.at(table)

    def claim(self, guest, headers=None):
        return self.post(f"/tables/{guest.table}/claim", headers, seat_token=guest.token)

    def against(self, other, game="truffles", **terms):
        """Both players at a table in play. This one has seat 0, and moves first."""
        host = self.create(game, invite=[other.handle], **terms)
        guest = other.sit(host.table)
        ok(host.post("start", first_seat=0))
        return [host, guest]

    def seek(self, headers=None, **wish):
        body = {"game": "truffles", "seats": 2, **wish}
        return ok(self.post("/seeks", headers, **body), 201)["table"]

    def feed_until(self, kind, table, after=None):
        """The items up to the first of this type about this table."""
        items = []
        while True:
            page = ok(self.get("/me/feed", wait=60, **{"after": after} if after else {}))
            assert page["items"], "the feed has stalled"
            for item in page["items"]:
                items.append(item)
                if (item["type"], item["table_id"]) == (kind, table):
                    return items
            after = page["next"]

    @contextlib.contextmanager
    def stream(self, last=None, **query):
        headers = self.headers | {"Accept": "text/event-stream"}
        headers |= {"Last-Event-ID": last} if last else {}
        with self.api.stream("GET", "/v1/me/feed", params=query, headers=headers) as response:
            assert response.status_code == 200
            yield items_in(response.iter_lines())

    def tables(self, path="/me/tables", **query):
        """The ids in a list, over all its pages."""
        page = ok(self.get(path, **query))
        ids = [view["id"] for view in page["items"]]
        return ids + (self.tables(path, **query | {"cursor": page["next"]}) if page["next"] else [])

    def comes_to_list(self, ids, path="/me/tables", **query):
        until(lambda: self.tables(path, **query) == ids, f"{path} to list {len(ids)} tables")
