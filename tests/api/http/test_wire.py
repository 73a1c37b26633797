"""What RFC 9110 and 9112 ask of a server, tried on a bare socket."""

import json
import socket

import pytest

from drey.cli.http_protocol import HEAD_BYTES
from tests.api.client import ok
from tests.api.contract import conforming
from tests.waiting import PATIENCE

TERMS = b'{"game": "nuts", "seats": 3}'
CREATE = b"POST /v1/tables HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\n"
SIZED = b"Content-Length: %d\r\n\r\n%s" % (len(TERMS), TERMS)
CHUNKED = b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n" % (len(TERMS), TERMS)
LAST = b"GET /healthz HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n"


def exchange(api, sent):
    """The head of the first answer, and all that follows until the server closes."""
    with socket.create_connection((api.base_url.host, api.base_url.port), PATIENCE) as line:
        line.sendall(sent)
        head, _, rest = line.makefile("rb").read().partition(b"\r\n\r\n")
    return head, rest


def get(path):
    return f"GET {path} HTTP/1.1\r\nHost: x\r\n\r\n".encode()


@pytest.mark.parametrize("body", [SIZED, CHUNKED], ids=["sized", "chunked"])
@pytest.mark.parametrize("protocol", [b"h2c", b"websocket", b"TLS/1.2"])
def test_an_offer_to_upgrade_is_passed_over_and_the_connection_goes_on(api, protocol, body):
    offering = CREATE + b"Connection: Upgrade\r\nUpgrade: %s\r\n" % protocol + body
    head, rest = exchange(api, offering * 2 + LAST)
    assert head.startswith(b"HTTP/1.1 201 ")
    assert b"HTTP/1.1 201 " in rest
    assert rest.endswith(b'{"status":"ok"}')


def test_so_it_is_on_a_connection_that_is_to_close(api):
    head, _ = exchange(api, CREATE + b"Connection: close, Upgrade\r\nUpgrade: h2c\r\n" + SIZED)
    assert head.startswith(b"HTTP/1.1 201 ")


@pytest.mark.parametrize(
    ("sent", "status", "code"),
    [
        (CREATE + b"Cookie: " + b"x" * HEAD_BYTES + b"\r\n" + SIZED, 431, "headers_too_large"),
        (CREATE + b"A: b\r\n" * HEAD_BYTES + SIZED, 431, "headers_too_large"),
        (CREATE + b"Cookie: " + b"x" * 50 * HEAD_BYTES, 431, "headers_too_large"),
        (get("/" + "x" * HEAD_BYTES), 414, "target_too_long"),
        (b"\x16\x03\x01\x02\x00\x01", 400, "malformed_request"),
        (b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", 400, "malformed_request"),
        (CREATE + b"Transfer-Encoding: chunked\r\n\r\nnonsense\r\n", 400, "malformed_request"),
    ],
    ids=["long", "many", "endless", "target", "tls", "http2", "chunk"],
)
def test_a_request_that_cannot_be_read_gets_a_problem(api, server, sent, status, code):
    head, body = exchange(api, sent)
    assert head.startswith(b"HTTP/1.1 %d " % status)
    assert b"content-type: application/problem+json" in head
    assert conforming("Problem", json.loads(body))["code"] == code
    assert "Traceback" not in server.output


def test_headers_just_inside_the_limit_are_taken(api):
    ok(api.get("/healthz", headers={"Cookie": "x" * (HEAD_BYTES - 1000)}))


@pytest.mark.parametrize(
    ("path", "allowed"),
    [
        ("/v1/tables", {"GET", "HEAD", "POST", "OPTIONS"}),
        ("/v1/tables/x/moves", {"POST", "OPTIONS"}),
        ("/docs", {"GET", "HEAD", "OPTIONS"}),
    ],
)
def test_allow_names_just_the_methods_that_a_path_takes(api, path, allowed):
    for answer in (api.delete(path), api.options(path)):
        assert set(answer.headers["allow"].split(", ")) == allowed
