import hashlib
import itertools
import json
from collections import Counter

import rfc8785

from drey.domain.games.dice import Dice
from drey.domain.record.fisher_yates import shuffle
from drey.domain.record.secret import Secret, framed
from drey.domain.record.signing import is_signed
from drey.domain.table.commands import Chat, Join, Start
from drey.domain.table.evolve import fold
from drey.domain.table.local import LOCAL_KEY
from drey.domain.table.views import view_of
from drey.domain.terms import HOST
from tests.domain.tables import playing, to_the_end, waiting

CHI_SQUARED_23_AT_999 = 49.7


def chi_squared(counts, cells):
    expected = counts.total() / cells
    return sum((count - expected) ** 2 / expected for count in counts.values())


def deal(*commands):
    local = waiting(None)
    for command in commands:
        local.submit(command)
    return [event.data.order for event in local.events if event.type == "pile_shuffled"]


def test_every_order_of_a_shuffle_is_as_likely_across_secrets_and_across_draws():
    by_secret = (Secret.from_seed(n).shuffled(0, (), "abcd") for n in range(24_000))
    by_draw = (Secret.from_seed(0).shuffled(n, (), "abcd") for n in range(24_000))
    for orders in (by_secret, by_draw):
        counts = Counter(map(tuple, orders))
        assert set(counts) == set(itertools.permutations("abcd"))
        assert chi_squared(counts, 24) < CHI_SQUARED_23_AT_999


def test_a_word_that_would_bias_the_shuffle_is_thrown_away():
    order, blocks = ["a", "b", "c"], [(2**32 - 1, 2), (1, 0)]
    shuffle(order, blocks.__getitem__)
    assert order == ["a", "b", "c"]


def test_any_players_entropy_changes_the_deal_and_chat_does_not():
    plain = deal(Start(HOST))
    assert deal(Chat(HOST, "reroll, please"), Start(HOST)) == plain
    assert deal(Start(HOST, entropy="x")) != plain
    assert deal(Join("North", entropy="x"), Start(HOST)) != plain
    assert deal(Join("North", entropy="ab"), Start(HOST, entropy="c")) != deal(
        Join("North", entropy="a"), Start(HOST, entropy="bc")
    )


def test_rebuilding_a_table_needs_no_secret_and_leaves_its_starting_point_alone():
    local = to_the_end(playing("North", "East", seats=2))
    midway = fold(local.events[:20])
    seen = view_of(midway, 0)
    assert view_of(fold(local.events[20:], onto=midway), 0) == local.view(0)
    assert view_of(midway, 0) == seen


def test_events_are_chained_from_the_first_and_the_last_is_signed():
    local = waiting('"Nørth" \u2028🐷\\', "East", seats=2)
    local.submit(Start(HOST))
    previous = ""
    for line in to_the_end(local).history().split(b"\n")[:-1]:
        event = json.loads(line)
        digest = event.pop("hash")
        assert digest == hashlib.sha256(previous.encode() + rfc8785.dumps(event)).hexdigest()
        if signature := event["data"].pop("signature", None):
            message = framed("drey/signature", previous, rfc8785.dumps(event))
            assert is_signed(LOCAL_KEY.public_key, signature, message)
            assert not is_signed(LOCAL_KEY.public_key, signature, message + b" ")
        previous = digest
    assert signature
    assert len({event.salt for event in local.events}) == len(local.events)


def test_the_secret_and_the_salts_are_seen_by_nobody_before_the_end():
    local = to_the_end(playing("North", "East", seats=2))
    secret = local.events[-1].data.secret
    assert hashlib.sha256(bytes.fromhex(secret)).hexdigest() == local.events[0].data.commitment
    for viewer in (None, 0, 1):
        seen = repr([local.seen_by(viewer)[:-1], view_of(fold(local.events[:-1]), viewer)])
        assert not any(hidden in seen for hidden in (secret, *(e.salt for e in local.events)))


def test_the_dice_are_xoshiro128_star_star():
    dice = Dice(b"".join(word.to_bytes(4, "big") for word in (1, 2, 3, 4)))
    assert [dice.word() for _ in range(5)] == [11520, 0, 5927040, 70819200, 2031721883]
