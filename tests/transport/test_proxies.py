"""`audit`, `verify` and `bot` under the proxies and certificates that the environment names."""

import os
import socket
import socketserver
import ssl
import threading
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from ipaddress import ip_address

import httpx
import pytest
from click.testing import CliRunner
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from drey.audit.reading import fetching
from drey.cli.main import main
from drey.transport import connection
from drey.transport.proxies import proxy_for
from tests.audit.server.conftest import rated
from tests.audit.server.operator import Operator
from tests.server import free_port

COMMANDS = ["verify", "audit", "bot"]


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(fetching, "_connection", cache(connection.Connection))
    monkeypatch.setattr(connection, "_certificates", cache(ssl.create_default_context))
    monkeypatch.setattr(fetching, "PATIENCE_SECONDS", 0)


@pytest.fixture
def operator():
    with Operator() as server:
        server.host(rated("one"))
        server.answers["me"] = {"no": "handle"}
        yield server
        server.shutdown()


def run(command, url, folder):
    arguments = {
        "verify": [f"{url}/#/table/one"],
        "audit": [url, "--state", str(folder / "state"), "--jobs", "1"],
        "bot": ["easy", "--url", url, "--token", "x"],
    }
    return CliRunner().invoke(main, [command, *arguments[command]], catch_exceptions=False)


def has_worked(command, ran):
    return "names no player" in ran.output if command == "bot" else ran.exit_code == 0


@contextmanager
def relay(operator, greet):
    """Passes each connection on to the operator, after `greet` has had it."""

    def pump(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError), greet(self.request) as near:
                self.server.relayed += 1
                with socket.create_connection(operator.server_address) as far:
                    far.sendall(near.recv(65536))
                    pump(far, near)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.relayed, server.daemon_threads = 0, True
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def as_socks(line):
    for reply in (b"\5\0", b"\5\0\0\1" + bytes(6)):
        line.recv(300)
        line.sendall(reply)
    return line


@pytest.mark.parametrize("command", COMMANDS)
def test_a_socks_proxy_is_used_unless_the_server_is_exempt(
    operator, monkeypatch, tmp_path, command
):
    with relay(operator, as_socks) as proxy:
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        monkeypatch.setenv("NO_PROXY", "localhost,fd00::/8")
        assert has_worked(command, run(command, operator.url, tmp_path))
        assert proxy.relayed
    fetching._connection.cache_clear()
    monkeypatch.setenv("NO_PROXY", "fd00::/8, 127.0.0.0/8")
    assert has_worked(command, run(command, operator.url, tmp_path))


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("proxy", "words"),
    [
        ("socks4://ann:secret@127.0.0.1:{port}", "ALL_PROXY is not an address"),
        ("http://127.0.0.1:99999", "ALL_PROXY is not an address"),
        ("socks5://ann:secret@127.0.0.1:{port}", "through the proxy socks5://127.0.0.1:"),
    ],
)
def test_a_proxy_that_cannot_be_used_is_named(
    operator, monkeypatch, tmp_path, command, proxy, words
):
    monkeypatch.setattr("drey.cli.bot._FIRST_ANSWER_SECONDS", 0.3)
    monkeypatch.setenv("ALL_PROXY", proxy.format(port=free_port()))
    ran = run(command, operator.url, tmp_path)
    assert (ran.exit_code, words in ran.output, "secret" in ran.output) == (2, True, False)


@pytest.mark.parametrize(
    ("exempt", "host", "is_direct"),
    [
        ("fd00::/8", "[fd00::1]", True),
        ("fd00::/8", "[fe00::1]", False),
        ("::1", "[::1]", True),
        ("a.test, .club.test", "drey.club.test", True),
        ("club.test", "otherclub.test", False),
        ("club.test:8000", "club.test", True),
        ("a.test,*", "club.test", True),
    ],
)
def test_no_proxy_takes_names_addresses_and_ranges(monkeypatch, exempt, host, is_direct):
    monkeypatch.setenv("http_proxy", "proxy.test:3128")
    monkeypatch.setenv("NO_PROXY", exempt)
    expected = None if is_direct else httpx.URL("http://proxy.test:3128")
    assert proxy_for(httpx.URL(f"http://{host}:8000/")) == expected


def self_signed(path):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=club")
    now, pem = datetime.now(UTC), serialization.Encoding.PEM
    hosts = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(1))
    certificate = draft.add_extension(hosts, critical=False).sign(key, hashes.SHA256())
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + secret)
    return path


@pytest.mark.parametrize("command", COMMANDS)
def test_the_machines_certificates_decide_whom_to_trust(operator, monkeypatch, tmp_path, command):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate := self_signed(tmp_path / "club.pem"))
    with relay(operator, lambda line: context.wrap_socket(line, server_side=True)) as secure:
        url = f"https://127.0.0.1:{secure.server_address[1]}/club"
        assert "SSL_CERT_FILE" in run(command, url, tmp_path).output
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        fetching._connection.cache_clear()
        connection._certificates.cache_clear()
        assert has_worked(command, run(command, url, tmp_path))
