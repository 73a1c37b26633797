import random

from drey.domain.games import bits


def test_bit_sets_agree_with_real_sets():
    rng = random.Random(0)
    for _ in range(200):
        members = sorted(rng.sample(range(62), rng.randint(1, 62)))
        packed = sum(bits.only(member) for member in members)
        assert [bits.nth(packed, n) for n in range(bits.size_of(packed))] == members
        assert [n for n in range(62) if bits.holds(packed, n)] == members
