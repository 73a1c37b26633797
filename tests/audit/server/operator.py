"""A server whose operator holds its key and may serve whatever they like.

Its tiles and roots are worked out as the specifications put them, with none of Drey's code.
"""

import hashlib
import json
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from drey.domain.ledger.checkpoints import Checkpoint
from drey.domain.ledger.entries import decode_entry, encode_entry, entries_of
from drey.domain.ratings.fold import rate
from drey.domain.ratings.model import MODEL
from tests.audit.tables import KEY


def tree_hash(entries):
    if len(entries) < 2:
        return hashlib.sha256(b"".join(b"\0" + entry for entry in entries)).digest()
    split = 1 << (len(entries) - 1).bit_length() - 1
    return hashlib.sha256(b"\1" + tree_hash(entries[:split]) + tree_hash(entries[split:])).digest()


def unlisted(count, first=0):
    """The entries of so many tables that nobody can fetch."""
    for number in range(first, first + count):
        hashed = hashlib.sha256(b"%d" % number).hexdigest()
        for fields in (
            {"type": "opened", "commitment": hashed, "created_at": number},
            {"type": "closed", "head": hashed, "ended_at": number},
        ):
            entry = {"game": "nuts", "table_hash": hashed, **fields}
            yield json.dumps(entry, sort_keys=True, separators=(",", ":")).encode()


class Operator(ThreadingHTTPServer):
    """`answers` has, by path under /v1, what to serve in place of the truth."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/club"
        self.key, self.origin = KEY, "club.example/ledger"
        self.entries, self.answers, self.asked, self.headers = [], {}, [], {}
        self.model = MODEL
        self.edit_leaderboard = lambda items: items
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def host(self, local):
        """Enters what is new of a table, and serves its history once it is over."""
        entries = map(encode_entry, entries_of(local.table))
        self.entries += [entry for entry in entries if entry not in self.entries]
        history = local.history() if local.table.is_over else 409
        self.answers[f"tables/{local.table.id}/history"] = history
        return local

    def checkpoint(self):
        checkpoint = Checkpoint(self.origin, len(self.entries), tree_hash(self.entries))
        return checkpoint.signed(self.key).encode()

    def answer(self, path, query):
        if path in self.answers:
            return self.answers[path]
        if path == "ledger/checkpoint":
            return self.checkpoint()
        if path == "tournaments":
            return {"items": [], "next": None}
        if path == "keys":
            return {"items": [{"public_key": self.key.public_key}]}
        if found := re.fullmatch(r"ledger/tile/(\w+)/([x0-9/]+)(?:\.p/(\d+))?", path):
            return self._tile(found[1], int(re.sub("[x/]", "", found[2])), int(found[3] or 256))
        if found := re.fullmatch(r"games/(\w+)/leaderboard", path):
            start, limit = int(query.get("cursor", [0])[0]), int(query["limit"][0])
            items = self.edit_leaderboard(self._leaders(found[1]))
            after = str(start + limit) if items[start + limit :] else None
            return {"items": items[start : start + limit], "next": after, "model": self.model}
        return 404

    def _tile(self, level, number, width):
        span = 1 if level == "entries" else 256 ** int(level)
        starts = range(number * 256 * span, (number * 256 + width) * span, span)
        if starts[-1] + span > len(self.entries):
            return 404
        if level == "entries":
            return b"".join(len(self.entries[n]).to_bytes(2) + self.entries[n] for n in starts)
        return b"".join(tree_hash(self.entries[n : n + span]) for n in starts)

    def _leaders(self, game):
        standings = {}
        for entry in self.entries:
            with suppress(ValueError):
                rate(standings, decode_entry(entry))
        found = [(handle, games[game]) for handle, games in standings.items() if game in games]
        found.sort(key=lambda pair: (pair[1].is_provisional, -pair[1].rating))
        return [
            {"handle": handle, "rating": at.rating, "deviation": at.deviation, "games": at.games}
            | {"provisional": at.is_provisional, "place": None if at.is_provisional else place}
            for place, (handle, at) in enumerate(found, 1)
        ]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        self.server.asked.append(path := url.path.removeprefix("/club/v1/"))
        answer = self.server.answer(path, parse_qs(url.query))
        answer = answer(self) if callable(answer) else answer
        if answer is None:
            return
        status, body = (answer, b"") if isinstance(answer, int) else (200, answer)
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **self.server.headers}.items():
            self.send_header(name, str(value))
        with suppress(OSError):
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass
