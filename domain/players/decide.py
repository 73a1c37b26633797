"""What can be asked of an account. Each gives its facts, none if it is done already, or refuses.

A token is known here only by its hash, and `by` is that of the token that asks.
"""

from drey.domain import limits
from drey.domain.players import facts
from drey.domain.players.account import Account
from drey.domain.players.facts import AccountFact
from drey.domain.players.handles import check_handle
from drey.domain.refusals import Cause, Refusal
from drey.domain.terms import Millis, PlayerKind

TOKENS = 20
TOKENS_EVER = 2000
LABEL_LENGTH = 64
LONGEST_TOKEN_SECONDS = 10 * 366 * 24 * 3600


def register(
    account: Account | None, handle: str, kind: PlayerKind, hash: str
) -> list[AccountFact]:
    check_handle(handle)
    if account is None:
        return [facts.Registered(handle, kind), facts.TokenIssued(hash, "The first device")]
    if hash in account.devices:
        return []
    raise Refusal(Cause.HANDLE_TAKEN, f"the handle `{account.handle}` is taken")


def admit(account: Account | None, by: str) -> Account:
    """The account, if this token may act for it."""
    if account is not None and by in account.revoked:
        raise Refusal(Cause.TOKEN_REVOKED, "this token was revoked")
    if account is None or by not in account.devices:
        raise Refusal(Cause.INVALID_TOKEN, "this is no player's token")
    if account.is_barred:
        raise Refusal(Cause.PLAYER_BARRED, "this server's operator has barred you")
    return account


def issue_token(
    account: Account | None, by: str, token: facts.TokenIssued, now: Millis
) -> list[AccountFact]:
    account = admit(account, by)
    limits.check_text("label", token.label, LABEL_LENGTH)
    if token.hash in account.devices or token.hash in account.revoked:
        return []
    if len(account.in_force(now)) >= TOKENS:
        raise Refusal(Cause.PLAYER_LIMIT, f"a player holds at most {TOKENS} tokens: revoke one")
    if len(account.devices) + len(account.revoked) >= TOKENS_EVER:
        raise Refusal(Cause.PLAYER_LIMIT, f"a player is issued at most {TOKENS_EVER} tokens in all")
    return [token]


def revoke_token(account: Account | None, by: str, token_id: str) -> list[AccountFact]:
    for device in admit(account, by).devices.values():
        if device.id == token_id:
            return [facts.TokenRevoked(device.hash)]
    raise Refusal(Cause.NO_SUCH_TOKEN, "none of your tokens has this id")


def close(account: Account | None, by: str) -> list[AccountFact]:
    return [*map(facts.TokenRevoked, admit(account, by).devices), facts.Closed()]


def reset_tokens(account: Account | None, hash: str) -> list[AccountFact]:
    """The operator's: whoever found the lost token may have made more, or a recovery code."""
    account = _open(account)
    ended: list[AccountFact] = [*map(facts.TokenRevoked, account.devices)]
    if account.recovery_since is not None:
        ended.append(facts.RecoveryCodeRevoked())
    return [*ended, facts.TokenIssued(hash, "reset")]


def bar(account: Account | None) -> list[AccountFact]:
    return [] if _open(account).is_barred else [facts.Barred()]


def unbar(account: Account | None) -> list[AccountFact]:
    return [facts.Unbarred()] if _open(account).is_barred else []


def _open(account: Account | None) -> Account:
    if account is None:
        raise Refusal(Cause.NO_SUCH_PLAYER, "no player has this handle")
    if account.is_closed:
        raise Refusal(Cause.NO_SUCH_PLAYER, f"{account.handle} has deleted their account")
    return account
