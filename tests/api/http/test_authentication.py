from litestar.testing import TestClient

from drey.api.app import create_app
from drey.api.http.authentication import scope_of
from drey.api.settings import ApiSettings
from tests.store.playing import KEY, settings_for


def test_a_routes_scope_is_remembered_once_and_not_for_each_request(redis_url):
    with TestClient(create_app(settings_for(redis_url), ApiSettings(), KEY)) as client:
        sizes = set()
        for _ in range(3):
            assert client.get(f"/v1/tables/{'a' * 26}").status_code == 404
            sizes.add(scope_of.cache_info().currsize)
    assert len(sizes) == 1
