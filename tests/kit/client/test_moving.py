"""Moves that share a call, and what becomes of calls when their client is closed."""

import asyncio
import secrets

import httpx
import pytest

import drey
from tests.dishonest.cheats import Honest
from tests.kit.client.playing import player
from tests.waiting import PATIENCE

pytestmark = pytest.mark.xdist_group("client")


def first_moves(client, count, **terms):
    tables = (client.create_table("nuts", 2, **terms) for _ in range(count))
    views = [client.start(table, first_seat=0) for table in tables]
    return [(view, view["legal_moves"][0]) for view in views]


def test_moves_that_are_ready_together_share_a_call_and_each_has_its_own_fate(front):
    sent = []

    class Counting(Honest):
        """Also says, once, that the last of many moves could not be stored."""

        def answer(self, call):
            if not call.path.endswith("/moves"):
                return self.forward(call)
            sent.append(len(call.body.get("moves", [call.body])))
            if sent[-1] == 1:
                return self.forward(call)
            made = self.forward(call._replace(body={"moves": call.body["moves"][:-1]})).json()
            return httpx.Response(200, json={"items": [*made["items"], {"status": 503}]})

    front.cheat = Counting
    with player(front.url, cut=False) as client:
        moves = first_moves(client, 4)
        views = [view for view, _ in moves]
        moves[1] = views[1] | {"ply": 900}, moves[1][1]
        outcomes = client.moves(moves)
        assert outcomes.pop(1).code == "stale_ply"
        assert client.view(views.pop(1))["ply"] == 0
        assert [client.view(v, at=at)["ply"] for v, at in zip(views, outcomes, strict=True)] == [
            1
        ] * 3
    assert sent == [4, 1]


@pytest.mark.parametrize(
    ("ply", "padding", "status"), [(-1, "", 400), (0, "x" * 70_000, 413)], ids=["ply", "size"]
)
def test_a_move_that_spoils_a_shared_call_fails_alone(server, ply, padding, status):
    with player(server.url, cut=False, sign=False) as client:
        one, (view, move), other = first_moves(client, 3)
        outcomes = client.moves([one, (view | {"ply": ply}, move | {"pad": padding}), other])
    assert outcomes.pop(1).status == status
    assert all(
        made > view["version"] for made, (view, _) in zip(outcomes, (one, other), strict=True)
    )


def test_moves_that_are_sent_again_keep_their_order_at_a_table(front):
    plies = []

    class Busy(Honest):
        def answer(self, call):
            if call.path == "/v1/me/moves":
                return httpx.Response(200, json={"items": [{"status": 429}] * 2})
            if call.path.endswith("/moves"):
                plies.append(call.body["ply"])
                if len(plies) == 1:
                    return httpx.Response(503)
            return self.forward(call)

    with player(front.url, cut=False, sign=False) as client:
        (rehearsal, first), (view, _) = first_moves(client, 2, seed=1)
        client.move(rehearsal, first)
        second = client.view(rehearsal)["legal_moves"][0]
        front.cheat = Busy
        client.moves([(view, first), (view | {"ply": 1}, second)])
    assert plies == [0, 0, 1]


@pytest.mark.anyio
@pytest.mark.parametrize("anyio_backend", ["asyncio"])
@pytest.mark.parametrize("ticks", [0, 1, 2, 3, 4, 40])
async def test_closing_a_client_ends_every_call_that_is_under_way(server, ticks, anyio_backend):
    async def listen():
        async for _ in client.feed():
            pass

    async with drey.AsyncClient(server.url, cut=False, sign=False, patience=None) as client:
        await client.register(f"P{secrets.token_hex(6)}")
        view = await client.start(await client.create_table("nuts", 2), first_seat=0)
        waiting = await client.create_table("nuts", 2)
        moves = [client.move(view | {"ply": 900}, view["legal_moves"][0]) for _ in range(2)]
        calls = [*map(asyncio.create_task, [listen(), client.wait(waiting), *moves])]
        for _ in range(ticks):
            await asyncio.sleep(0)
    async with asyncio.timeout(PATIENCE):
        errors = await asyncio.gather(*calls, client.me(), return_exceptions=True)
    assert all(isinstance(error, drey.ClientError) for error in errors), errors
    assert {str(error) for error in errors if not isinstance(error, drey.Problem)} == {
        "the client has been closed"
    }
