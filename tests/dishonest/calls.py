import json
import re
from typing import NamedTuple

import httpx


class Call(NamedTuple):
    method: str
    target: str
    headers: dict
    body: dict | None = None

    @property
    def path(self):
        return self.target.partition("?")[0]

    @property
    def table(self):
        found = re.match("/v1/tables/([^/]+)", self.path)
        return found and found[1]

    def without(self, *fields):
        return self._replace(body={k: v for k, v in self.body.items() if k not in fields})

    def at_table(self, table, route, body=None):
        """Another call with this caller's token, whose answer has the same form."""
        _, mark, query = self.target.partition("?")
        headers = {k: v for k, v in self.headers.items() if k != "idempotency-key"}
        method = "GET" if body is None else "POST"
        return Call(method, f"/v1/tables/{table}{route}{mark}{query}", headers, body)


def problem(status, code, detail):
    body = {"type": f"/problems/{code}", "title": code, "status": status, "code": code}
    headers = {"Content-Type": "application/problem+json"}
    return httpx.Response(status, headers=headers, content=json.dumps(body | {"detail": detail}))
