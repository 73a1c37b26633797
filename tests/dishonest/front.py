"""The operator's proxy, which passes each call to the cheat that is switched on."""

import json
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from tests.dishonest.calls import Call, problem
from tests.dishonest.cheats import CHEATS, Honest

_OF_ONE_HOP = ("connection", "content-length", "transfer-encoding", "accept-encoding")


class Dishonest(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.real = server
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.onward = httpx.Client(base_url=server.url, timeout=None, trust_env=False)
        self.cheated = []
        self.dropped = set()
        """The tables that it denies ever having had."""
        self.cheat = None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
        self.onward.close()

    @property
    def cheat(self):
        return self._name

    @cheat.setter
    def cheat(self, name):
        """A `Honest` subclass of a test's own will do too."""
        self._name = name
        self.conduct = (CHEATS[name] if isinstance(name, str) else name or Honest)(self)

    def forward(self, call):
        body = None if call.body is None else json.dumps(call.body)
        request = self.onward.build_request(
            call.method, call.target, headers=call.headers, content=body
        )
        answer = self.onward.send(request, stream=True)
        if "event-stream" not in answer.headers.get("Content-Type", ""):
            answer.read()
        return answer


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        front = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {k.lower(): v for k, v in self.headers.items() if k.lower() not in _OF_ONE_HOP}
        call = Call(self.command, self.path, headers, json.loads(body) if body else None)
        with suppress(OSError, httpx.TransportError):
            if call.table in front.dropped:
                self._send(problem(404, "no_such_table", "there is no such table"))
            else:
                self._send(front.conduct.answer(call))

    do_POST = do_DELETE = do_HEAD = do_OPTIONS = do_GET

    def _send(self, answer):
        self.send_response_only(answer.status_code)
        for name, value in answer.headers.multi_items():
            if name not in (*_OF_ONE_HOP, "content-encoding"):
                self.send_header(name, value)
        if answer.is_closed:
            self.send_header("Content-Length", str(len(answer.content)))
            self.end_headers()
            self.wfile.write(answer.content)
            return
        self.end_headers()
        try:
            self._relay(answer.iter_bytes())
        finally:
            answer.close()

    def _relay(self, pieces):
        rest = b""
        for piece in pieces:
            *messages, rest = re.split(rb"(?<=\n\n)", rest + piece)
            for message in messages:
                if not any(table.encode() in message for table in [*self.server.dropped]):
                    self.wfile.write(message)

    def log_message(self, *arguments):
        pass
