import os
import signal
import subprocess
import uuid

import pytest
import redis
from hypothesis import HealthCheck, settings

from drey.cli.collector import tune_garbage_collector
from drey.cli.cores import cores
from drey.cli.local_redis.server import LocalRedis, find_redis_server
from tests.waiting import until

LONGEST = ("tests/faults/", "tests/api/document/test_fuzzing.py", "tests/web/", "tests/cli/")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")

# The settings of whoever runs the tests must not reach the commands under test.
for name in [name for name in os.environ if name.startswith("DREY_")]:
    if not name.startswith("DREY_TEST_"):
        del os.environ[name]
os.environ["LC_ALL"] = "C.UTF-8"  # Redis does not start in a locale that is not installed.
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's `&` would have it ignored.


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Tests spend half their time waiting for a server, a deadline or a frame."""
    return 2 * cores() + 1


def pytest_configure():
    tune_garbage_collector()


def pytest_collection_modifyitems(items):
    """One of these at the end of a run would keep one core busy and leave the others idle."""
    items.sort(key=lambda item: [not item.nodeid.startswith(path) for path in LONGEST])


def pytest_collection_finish():
    tune_garbage_collector()


@pytest.fixture(autouse=True)
def own_client_folder(tmp_path_factory, monkeypatch):
    """A client keeps keys and receipts in the user's configuration, unless it is told otherwise."""
    folder = tmp_path_factory.getbasetemp() / "configuration" / uuid.uuid4().hex
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder))


@pytest.fixture(scope="session")
def redis_server():
    """The path of the Redis program."""
    return find_redis_server()


@pytest.fixture(scope="session")
def session_redis(redis_server, tmp_path_factory):
    local = LocalRedis(redis_server, tmp_path_factory.mktemp("redis"))
    with subprocess.Popen(local.command()) as process:
        try:
            until(local.is_ready, "Redis")
            yield local
        finally:
            process.kill()


@pytest.fixture
def redis_url(session_redis):
    """A real Redis with nothing in it."""
    with redis.Redis.from_url(session_redis.url) as client:
        client.flushall()
    return session_redis.url
