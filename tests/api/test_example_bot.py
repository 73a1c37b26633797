import contextlib
import socket
import socketserver
import subprocess
import sys
import threading

import pytest

import drey
from drey.domain.catalog import GAMES
from tests.api.client import ok
from tests.api.contract import ROOT
from tests.api.routes.test_whole_games import QUICK
from tests.waiting import PATIENCE


class BadLine(socketserver.BaseRequestHandler):
    """Loses the answer to the first join and the first move, and cuts the first stream short."""

    def handle(self):
        with socket.create_connection(self.server.target) as onward, contextlib.suppress(OSError):
            request = self.request.recv(65536)
            onward.sendall(request)
            threading.Thread(target=self.pass_on, args=[onward], daemon=True).start()
            route = request.split()[1].rpartition(b"/")[2]
            while answer := onward.recv(65536):
                if route in self.server.faults and (route != b"stream" or b"data:" in answer):
                    self.server.faults.remove(route)
                    self.request.sendall(answer[:40] if route == b"stream" else b"")
                    return
                self.request.sendall(answer)

    def pass_on(self, onward):
        with contextlib.suppress(OSError):
            while more := self.request.recv(65536):
                onward.sendall(more)
            onward.shutdown(socket.SHUT_WR)


@pytest.fixture
def line(api):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), BadLine) as proxy:
        proxy.target = api.base_url.host, api.base_url.port
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, args=[0.05]).start()
        yield proxy
        proxy.shutdown()


@pytest.mark.parametrize("game", GAMES)
def test_the_example_bot_cuts_and_finishes_over_a_bad_line(api, line, game, tmp_path):
    line.faults = {b"seats", b"moves", b"stream"} if game == next(iter(GAMES)) else set()
    host = api.create(game, options=QUICK.get(game, {}))
    url = f"http://127.0.0.1:{line.server_address[1]}"
    command = [sys.executable, ROOT / "examples" / "bot.py", url, host.table]
    bot = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=tmp_path)
    try:
        host.wait_for(lambda view: view["seats"][0]["name"])
        ok(host.post("start", first_seat=0))  # Or it could lose before it has made a move.
        said, _ = bot.communicate(timeout=PATIENCE * 3)
    finally:
        bot.kill()
    assert said.startswith("Seat 0: the table is finished")
    assert (
        drey.verify(host.get("history").content, receipts=tmp_path / said.split()[-1]).deal
        == "proved"
    )
    assert not line.faults
