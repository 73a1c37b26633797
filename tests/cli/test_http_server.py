import asyncio

import pytest
import redis
import uvicorn
from uvicorn.lifespan.on import LifespanOn

from drey.api.app import create_app
from drey.api.settings import ApiSettings
from drey.cli.http_server import HttpServer, listen
from drey.store.errors import Unavailable
from drey.store.redis import keys
from tests.store.playing import KEY, settings_for


def test_a_redis_that_goes_away_as_the_api_starts_is_a_fault_and_no_traceback(tmp_path, caplog):
    app = create_app(settings_for(f"unix://{tmp_path}/gone"), ApiSettings(), KEY)
    with listen("127.0.0.1", 0) as listener, pytest.raises(Unavailable, match="cannot use Redis"):
        HttpServer(app, on_ready=pytest.fail).run([listener])
    assert "Traceback" not in caplog.text


def test_another_asgi_server_connects_the_app_by_its_lifespan(redis_url):
    app = create_app(settings_for(redis_url), ApiSettings(), KEY)

    async def start_and_stop():
        lifespan = LifespanOn(uvicorn.Config(app, lifespan="on", log_config=None))
        await lifespan.startup()
        await lifespan.shutdown()
        assert not lifespan.should_exit

    asyncio.run(start_and_stop())
    with redis.Redis.from_url(redis_url) as client:
        assert client.exists(keys.UPTIME)
