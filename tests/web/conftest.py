import pytest

from tests.server import Server
from tests.web.visitor import Visitor, chromium


@pytest.fixture(scope="package")
def browser():
    # No page lives long enough to repay the optimising compilers, or an emulated GPU.
    with chromium("--js-flags=--max-opt=1", "--disable-gpu") as running:
        yield running


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("site")) as server:
        yield server


@pytest.fixture
def arrive(browser, site):
    """Makes visitors, and fails the test if the console of any of them shows an error."""
    visitors = []

    def arrive(url=site.url, **settings):
        visitors.append(Visitor(browser, url, **settings))
        return visitors[-1]

    yield arrive
    errors = [error for visitor in visitors for error in visitor.errors]
    for visitor in visitors:
        visitor.context.close()
    assert errors == []


@pytest.fixture
def visitor(arrive):
    return arrive()
