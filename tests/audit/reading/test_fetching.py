"""Histories from links, whatever the server makes of them."""

import gzip
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from drey.audit.reading import fetching, unpacking
from tests.audit.tables import brief
from tests.cli.auditing import drey, reports


class Answers(BaseHTTPRequestHandler):
    def do_GET(self):
        history = brief().history()
        self.server.asked.append(self.path)
        match self.path:
            case "/busy" if self.server.asked.count("/busy") == 1:
                self.answer(429, b"", {"Retry-After": 0})
            case "/hiccup" if (count := self.server.asked.count("/hiccup")) < 3:
                self.answer(501 + count, b"<html>")
            case "/bomb":
                self.answer(200, gzip.compress(bytes(2**24)), {"Content-Encoding": "gzip"})
            case "/club/drey/v1/tables/nuts-1/history" | "/v1/tables/other/history":
                self.answer(200, history)
            case "/locked":
                is_known = self.headers["Authorization"] == "Basic YW5uOnBAc3M="
                self.answer(*((200, history) if is_known else (401, b"")))
            case "/dripping":
                with suppress(OSError):
                    for byte in b"HTTP/1.1 200 OK\r\nSlow: " + b"w" * 200:
                        self.wfile.write(bytes([byte]))
                        time.sleep(0.01)
            case "/history" | "/busy" | "/hiccup":
                self.answer(200, history)
            case "/packed":
                self.answer(200, gzip.compress(history), {"Content-Encoding": "gzip"})
            case "/moved":
                self.answer(302, b"moved", {"Location": "/history"})
            case "/to-ftp":
                self.answer(302, b"", {"Location": f"ftp://127.0.0.1:{self.server.server_port}/"})
            case "/loop":
                self.answer(302, b"", {"Location": "/loop"})
            case "/down":
                self.answer(503, b"<html>", {"Retry-After": 0})
            case "/playing":
                self.answer(409, b'{"status":409,"detail":"the table is playing\\u001b[2J"}')
            case "/cut":
                self.answer(200, history[:99], {"Content-Length": len(history)})
            case "/no-items":
                self.answer(200, b'{"items":[]}')
            case "/vast":
                self.answer(200, history * 4)
            case "/silent":
                self.rfile.read()

    def answer(self, status, body, headers=None):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), Answers) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("path", ["/history", "/packed", "/moved", "/busy", "/hiccup"])
def test_a_history_is_fetched_from_a_url(site, path):
    [report] = reports(drey("verify", site + path, "--json"))
    assert report["table"]["head"] == brief().table.head


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("/playing", "409: the table is playing\\x1b[2J"),
        ("/down", "503: Service Unavailable"),
        ("/cut", "without sending complete message body"),
        ("/vast", "larger than the limit"),
        ("/bomb", "larger than the limit"),
        ("/loop", "answered 302"),
        ("/to-ftp", "not that of an http or https server"),
        ("/silent", "timed out"),
        ("/dripping", "took more than 0.2 s"),
        ("/with\x00nul", "cannot fetch it"),
    ],
)
def test_a_url_that_gives_no_history_is_unreadable(site, monkeypatch, path, words):
    monkeypatch.setattr(unpacking, "MOST_BYTES", 2 * len(brief().history()))
    monkeypatch.setattr(fetching, "PATIENCE_SECONDS", 0)
    if path == "/silent":
        monkeypatch.setattr(fetching, "SILENT_SECONDS", 0.1)
    if path == "/dripping":
        monkeypatch.setattr(fetching, "DOWNLOAD_SECONDS", 0.2)
    run = drey("verify", site + path)
    assert run.exit_code == 2
    assert words in run.stdout


@pytest.mark.parametrize(
    "link",
    [
        "/#/table/nuts-1",
        "#/table/nuts-1 ",
        "/?from=chat#/replay/nuts-1/12",
        "/index.html#/replay/nuts-1?ply=3",
        "/v1/tables/nuts-1",
        "/v1/tables/nuts-1/",
        "/v1/tables/nuts-1?at=3&seat=1",
        "/v1/tables/nuts-1/events?after=0",
        "/v1/tables/nuts-1/stream",
        "/v1/tables/nuts-1/history/",
    ],
)
def test_any_link_to_a_table_under_a_prefix_verifies_that_table(site, link):
    [report] = reports(drey("verify", f"{site}/club/drey{link}", "--json"))
    assert report["table"]["head"] == brief().table.head


def test_a_server_that_hands_over_another_tables_history_fails(site):
    run = drey("verify", f"{site}/#/table/other", "--json")
    assert (run.exit_code, reports(run)[0]["fault"]["kind"]) == (1, "link")


def test_a_login_in_a_link_is_sent_and_not_printed(site):
    run = drey("verify", site.replace("//", "//ann:p%40ss@") + "/locked")
    assert (run.exit_code, "p%40ss" in run.output) == (0, False)


def test_a_link_with_no_scheme_is_named():
    assert "must begin with http://" in drey("verify", "localhost/#/table/nuts-1").stdout


def test_replay_hides_a_login_and_holds_a_server_to_the_table_in_its_link(site):
    assert "secret" not in drey("replay", site.replace("//", "//ann:secret@") + "/locked").output
    assert drey("replay", f"{site}/#/table/other").exit_code == 1
    assert drey("replay", f"{site}/club/drey/#/table/nuts-1").exit_code == 0


def test_a_server_cannot_pass_for_having_a_proof_by_sending_none(site):
    run = drey("verify", f"{site}/history", "--proof", f"{site}/no-items")
    assert (run.exit_code, "holds no proofs" in run.stderr) == (2, True)


def test_a_malformed_file_link_is_unreadable():
    assert drey("verify", "file://[x").exit_code == 2
