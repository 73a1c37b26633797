import pytest

from tests.api.client import Api
from tests.server import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    settings = {"keep_alive": 0.2, "access_log": True}
    with Server(tmp_path_factory.mktemp("api"), **settings) as running:
        yield running


@pytest.fixture(scope="session")
def api(server):
    with Api(server.url) as client:
        yield client


@pytest.fixture(scope="session")
def other_api(server, tmp_path_factory):
    """A second API process on the same Redis."""
    shared = {"redis_url": server.redis_url, "key_file": server.key_file, "workers": 0}
    with Server(tmp_path_factory.mktemp("other"), **shared) as other, Api(other.url) as client:
        yield client
