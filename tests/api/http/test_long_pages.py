import asyncio
import time
from types import SimpleNamespace

import pytest

from drey.api.http.long_pages import rendered
from drey.api.http.problems import ProblemError
from drey.api.http.waits import Waits
from drey.api.settings import ApiSettings
from tests.store.fixtures import *  # noqa: F403

pytestmark = pytest.mark.anyio


@pytest.fixture
def request_from(store):
    settings = ApiSettings(stream_limit=1)
    state = SimpleNamespace(settings=settings, waits=Waits(settings, store.metrics))
    app = SimpleNamespace(state=state)
    return lambda address: SimpleNamespace(app=app, auth=SimpleNamespace(address=address))


def slowly(work):
    def render(item):
        until = time.thread_time() + 0.0011
        while time.thread_time() < until:
            pass
        return work(item)

    return render


async def test_others_are_served_between_the_steps_of_a_long_page(request_from):
    turns, render = [0], slowly(lambda item: (item, turns[0]))
    page = asyncio.create_task(rendered(request_from("a"), render, range(6)))
    while not page.done():
        turns[0] += 1
        await asyncio.sleep(0)
    items, rendered_in = zip(*page.result(), strict=True)
    assert (items, len(set(rendered_in))) == (tuple(range(6)), 6)


async def test_the_long_pages_that_an_address_leaves_waiting_are_limited(request_from):
    def page(address, length=3, **how):
        return rendered(request_from(address), slowly(str), range(length), **how)

    asked = page("a"), page("a"), page("a", 1), page("a", in_stream=True), page("b")
    first, second, short, *others = await asyncio.gather(*asked, return_exceptions=True)
    assert isinstance(second, ProblemError)
    assert (short, [first, *others, await page("a")]) == (["0"], [["0", "1", "2"]] * 4)
