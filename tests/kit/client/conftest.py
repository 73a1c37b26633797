import pytest

from tests.dishonest import Dishonest
from tests.server import Server


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def front(server):
    with Dishonest(server) as running:
        yield running
