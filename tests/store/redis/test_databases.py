"""Two servers may share one Redis, each in a database of its own."""

import asyncio

import pytest

from drey.domain.record.facts import Identity
from drey.store.redis import keys
from tests.store.playing import caught_up, eventually, started, until_true
from tests.waiting import PATIENCE

pytestmark = pytest.mark.anyio


async def test_no_news_crosses_from_one_database_to_another(open_store, redis_url, raw):
    first, second = await open_store(), await open_store(f"{redis_url}?db=1")
    heard = []
    for channel in (keys.feed_channel("ann"), keys.OUTBOX_CHANNEL, keys.LEDGER_CHANNEL):
        second.listener.hear(channel, lambda news, on=channel: heard.append((on, news is not None)))
    second.workers.announce(["hints"], 1)
    await until_true(lambda: second.workers.attend_to("hints"))
    assert (await first.workers.count(), await second.workers.count()) == (0, 1)

    with raw.pubsub(ignore_subscribe_messages=True) as everything:
        everything.psubscribe("*")
        everything.get_message(timeout=PATIENCE)
        party = await started(second, people=1, first_seat=1, player=Identity("ann", "person"))
        await second.outboxes.announce(party.id)
        await second.agendas.bring_forward("people", party.id)
        await second.answers.ask("hints", "subject", "caller")
        waiting = asyncio.create_task(second.answers.wait("hints", "subject"))
        await second.answers.give("hints", "subject", b"answer")
        await caught_up(second)
        assert await waiting == b"answer"
        raw.publish("end", "")
        channels = set()
        while (channel := everything.get_message(timeout=PATIENCE)["channel"]) != b"end":
            channels.add(channel)
    assert len(channels) >= 6
    assert all(channel.startswith(b"drey:db1:") for channel in channels)
    await eventually(lambda: len({on for on, is_news in heard if is_news}) == 3)
