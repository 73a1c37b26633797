import contextlib
import re

import msgspec
import pytest

from drey.api.http.addresses import Addresses
from drey.api.settings import ApiSettings
from tests.api.client import Api, ok, refused
from tests.server import Server
from tests.waiting import until

pytestmark = pytest.mark.xdist_group("api limits")

LIMITS = {
    "rate_limit": 20,
    "table_limit": 3,
    "running_limit": 2,
    "advice_limit": 2,
    "stream_limit": 2,
    "max_streams": 3,
}


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    """Two processes with no worker, for which this test is the trusted proxy."""
    settings = {**LIMITS, "workers": 0, "trusted_proxies": "127.0.0.1"}
    with Server(tmp_path_factory.mktemp("one"), **settings) as one:
        shared = {"redis_url": one.redis_url, "key_file": one.key_file}
        with Server(tmp_path_factory.mktemp("two"), **settings, **shared) as two:
            yield one, two


@pytest.fixture
def caller(pair):
    with contextlib.ExitStack() as stack:

        def connect(number, process=0):
            headers = {"X-Forwarded-For": f"192.0.2.{number}"}
            return stack.enter_context(Api(pair[process].url, headers=headers))

        yield connect


def test_the_request_limit_holds_across_processes_and_says_when_to_return(caller):
    both = [caller(1), caller(1, process=1)]
    answers = [both[n % 2].get("/v1/games") for n in range(30)]
    assert [answer.status_code for answer in answers] == [200] * 20 + [429] * 10
    assert answers[0].headers["ratelimit-policy"] == '"requests";q=20;w=60'
    left = [re.fullmatch(r'"requests";r=(\d+);t=\d+', a.headers["ratelimit"]) for a in answers]
    assert [int(found[1]) for found in left] == [*range(19, -1, -1), *[0] * 10]
    assert refused(answers[-1]) == (429, "rate_limited")
    assert "requests is 20" in answers[-1].json()["detail"]
    assert 1 <= int(answers[-1].headers["retry-after"]) <= 60
    ok(caller(2).get("/v1/games"))
    assert all(both[0].get(path).is_success for path in ("/healthz", "/readyz", "/docs"))


def test_new_tables_have_a_limit_of_their_own(caller):
    hosts = []
    for n in range(3):
        hosts.append(caller(3, process=n % 2).create())
        ok(hosts[-1].post("abandon"))
    answer = caller(3).post("/v1/tables", json={"game": "nuts", "seats": 2})
    assert refused(answer) == (429, "rate_limited")
    assert '"tables";r=0' in answer.headers["ratelimit"]
    assert refused(hosts[0].post("rematch")) == (429, "rate_limited")


def test_running_tables_are_limited_for_each_caller_over_all_processes(caller):
    hosts = [caller(30, process=n).create() for n in range(2)]
    answer = caller(30).post("/v1/tables", json={"game": "nuts", "seats": 2})
    assert refused(answer) == (429, "rate_limited")
    assert "2 tables running" in answer.json()["detail"]
    assert int(answer.headers["retry-after"]) > 0
    ok(hosts[0].post("start"))
    caller(31).create()


def test_hints_with_no_worker_get_503_record_nothing_and_are_limited(caller):
    player = caller(4).create(name="Ada")
    view = ok(player.post("start", first_seat=0))
    answers = [player.post("hints") for _ in range(3)]
    assert [*map(refused, answers)] == [*[(503, "bots_unavailable")] * 2, (429, "rate_limited")]
    assert refused(player.post("review", seat=0)) == (429, "rate_limited")
    assert player.view() == view


def test_open_streams_are_limited_for_a_caller_and_for_the_process(caller):
    one = caller(5).create()
    two = one.through(caller(6))
    with one.stream(), one.stream():
        assert refused(one.get("stream")) == (429, "too_many_streams")
        assert refused(one.get(after=1)) == (429, "too_many_streams")
        with two.stream():
            assert refused(two.get("stream")) == (503, "server_busy")
            ok(two.post("chat", text="commands still pass"))
    others = (one.through(caller(number)) for number in range(100, 255))
    until(lambda: next(others).get(after=2, wait=1).is_success)


@pytest.mark.parametrize(
    ("peer", "forwarded", "counted_as"),
    [
        ("192.0.2.1", ["198.51.100.7"], "192.0.2.1"),
        ("10.0.0.1", [], "10.0.0.1"),
        ("10.0.0.1", ["198.51.100.7"], "198.51.100.7"),
        ("10.0.0.1", ["203.0.113.9, 198.51.100.7, 10.0.0.2"], "198.51.100.7"),
        ("10.0.0.1", ["203.0.113.9", "198.51.100.7:4711"], "198.51.100.7"),
        ("10.0.0.1", ["198.51.100.7, nonsense"], "10.0.0.1"),
        ("::ffff:10.0.0.1", ["[2001:db8::1]:4711"], "2001:db8::/64"),
        ("2001:db8::2", [], "2001:db8::/64"),
    ],
)
def test_forwarded_addresses_count_only_from_trusted_proxies(peer, forwarded, counted_as):
    headers = [(b"x-forwarded-for", value.encode()) for value in forwarded]
    assert Addresses(["10.0.0.0/8"]).caller(peer, headers) == counted_as


def test_a_proxy_that_is_no_address_is_refused_with_the_settings():
    with pytest.raises(msgspec.ValidationError, match="'nginx' is no address"):
        msgspec.convert({"trusted_proxies": ["nginx"]}, ApiSettings)


def test_by_default_no_proxy_is_trusted():
    assert Addresses([]).caller("127.0.0.1", [(b"x-forwarded-for", b"192.0.2.1")]) == "127.0.0.1"
