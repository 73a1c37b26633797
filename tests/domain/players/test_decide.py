import pytest

from drey.domain.players import decide
from drey.domain.players.account import evolve
from drey.domain.players.facts import TokenIssued
from drey.domain.refusals import Refusal


def issue(account, by, hash, label, now=0, **terms):
    return decide.issue_token(account, by, TokenIssued(hash, label, **terms), now)


def after(account, command, *arguments):
    for fact in command(account, *arguments):
        account = evolve(account, fact, 0)
    return account


def cause(command, *arguments):
    with pytest.raises(Refusal) as refused:
        command(*arguments)
    return refused.value.cause


@pytest.fixture
def ann():
    return after(None, decide.register, "Ann", "person", "first")


def test_a_handle_is_taken_by_all_but_a_repeat_of_its_registration(ann):
    assert decide.register(ann, "Ann", "person", "first") == []
    assert cause(decide.register, ann, "ANN", "person", "other") == "handle_taken"


def test_a_closed_account_keeps_its_handle_and_no_token(ann):
    closed = after(after(ann, issue, "first", "phone", "Phone"), decide.close, "phone")
    assert not closed.is_shown
    assert cause(decide.admit, closed, "first") == cause(decide.admit, closed, "phone")
    assert cause(decide.register, closed, "Ann", "person", "first") == "handle_taken"
    assert cause(decide.reset_tokens, closed, "new") == "no_such_player"


def test_a_repeat_does_not_bring_a_revoked_token_back(ann):
    ann = after(ann, issue, "first", "phone", "Phone")
    ann = after(ann, decide.revoke_token, "first", "phone")
    ann = after(ann, issue, "first", "phone", "Phone")
    assert cause(decide.admit, ann, "phone") == "token_revoked"


def test_tokens_are_limited_at_one_time_and_in_all(ann):
    full = ann
    for number in range(1, decide.TOKENS):
        full = after(full, issue, "first", str(number), "Spare")
    assert cause(issue, full, "first", "more", "Spare") == "player_limit"
    for number in range(1, decide.TOKENS_EVER):
        ann = after(ann, issue, "first", str(number), "Spare")
        ann = after(ann, decide.revoke_token, "first", str(number))
    assert cause(issue, ann, "first", "more", "Spare") == "player_limit"
    assert [*after(ann, decide.reset_tokens, "new").devices] == ["new"]


def test_a_barred_player_can_do_nothing_until_let_back_in(ann):
    barred = after(ann, decide.bar)
    assert cause(decide.close, barred, "first") == "player_barred"
    assert cause(decide.admit, barred, "a guess") == "invalid_token"
    assert after(barred, decide.unbar) == ann


def test_an_expired_token_makes_room_for_another(ann):
    for number in range(1, decide.TOKENS):
        ann = evolve(ann, *issue(ann, "first", str(number), "Spare", expires_in=1), 0)
    assert cause(issue, ann, "first", "more", "Spare", 999) == "player_limit"
    assert issue(ann, "first", "more", "Spare", 1000)
