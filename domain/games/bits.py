# drey: compiled
"""Small sets of small numbers (0 to 61), packed into one integer."""

from typing import Final

from mypy_extensions import i64

NOTHING: Final = 0


def only(member: i64) -> i64:
    one: i64 = 1
    return one << member


def all_below(limit: i64) -> i64:
    return only(limit) - 1


def holds(members: i64, member: i64) -> bool:
    return (members >> member) & 1 == 1


def including(members: i64, member: i64) -> i64:
    return members | only(member)


def excluding(members: i64, member: i64) -> i64:
    return members & ~only(member)


def size_of(members: i64) -> i64:
    pairs: i64 = members - ((members >> 1) & 0x5555555555555555)
    nibbles: i64 = (pairs & 0x3333333333333333) + ((pairs >> 2) & 0x3333333333333333)
    total: i64 = (nibbles + (nibbles >> 4)) & 0x0F0F0F0F0F0F0F0F
    # Summed by shifts: the usual multiplication overflows, which only compiled code wraps.
    total += total >> 8
    total += total >> 16
    total += total >> 32
    return total & 0x7F


def lowest(members: i64) -> i64:
    """The smallest member of a set that has one."""
    return size_of((members & -members) - 1)


def without_lowest(members: i64) -> i64:
    return members & (members - 1)


def nth(members: i64, index: i64) -> i64:
    """The member that has `index` smaller ones."""
    for _smaller in range(index):
        members = without_lowest(members)
    return lowest(members)
