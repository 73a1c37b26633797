"""A recovery code, which brings a handle back when all its tokens are lost.

It is `handle.xxxx-xxxx-xxxx-xxxx-xxxx-xxxx`: 120 bits in Crockford's base 32, made to be copied by
hand. So case, spaces and dashes do not count, nor do letters that pass for digits.
"""

import base64
import hashlib
import re

from drey.domain.limits import check_text
from drey.domain.players import facts
from drey.domain.players.account import Account
from drey.domain.players.decide import LABEL_LENGTH, TOKENS, TOKENS_EVER, admit
from drey.domain.players.facts import AccountFact
from drey.domain.players.handles import handle_key
from drey.domain.refusals import Cause, Refusal
from drey.domain.terms import Millis

CODES_EVER = 200
_SECRET_BYTES = 15
_SECRET_LENGTH = 24
_CROCKFORD = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", "0123456789abcdefghjkmnpqrstvwxyz")
_AS_DIGITS = str.maketrans("oil", "011")


def code_from(handle: str, random: bytes) -> str:
    secret = base64.b32encode(random[:_SECRET_BYTES]).decode().translate(_CROCKFORD)
    return f"{handle}.{'-'.join(re.findall('....', secret))}"


def parsed(code: str) -> tuple[str, str]:
    """The handle that a code names, and the hash by which its account knows it."""
    named, _, rest = code.partition(".")
    handle = handle_key(re.sub(r"[^\w-]", "", named))
    secret = re.sub(r"[\W_]", "", rest).lower().translate(_AS_DIGITS)
    if not (handle + secret).isascii() or not handle or len(secret) != _SECRET_LENGTH:
        detail = f"a recovery code is a handle, a dot, and {_SECRET_LENGTH} letters and digits"
        raise Refusal(Cause.INVALID_RECOVERY_CODE, detail)
    return handle, hashlib.sha256(f"{handle}.{secret}".encode()).hexdigest()


def issue_code(account: Account | None, by: str, hash: str) -> list[AccountFact]:
    account = admit(account, by)
    if hash in account.recovery_codes:
        return []
    if len(account.recovery_codes) >= CODES_EVER:
        raise Refusal(Cause.PLAYER_LIMIT, f"a player is issued at most {CODES_EVER} recovery codes")
    return [facts.RecoveryCodeIssued(hash)]


def recover(
    account: Account | None, hash: str, token: facts.TokenIssued, now: Millis
) -> list[AccountFact]:
    """Lost tokens must not keep their player out, so at the limit the oldest makes room."""
    check_text("label", token.label, LABEL_LENGTH)
    if account is None or account.recovery_since is None or hash != account.recovery_codes[-1]:
        detail = "no player here has this recovery code: it is mistyped, or a newer one replaced it"
        raise Refusal(Cause.INVALID_RECOVERY_CODE, detail)
    if account.is_barred:
        raise Refusal(Cause.PLAYER_BARRED, "this server's operator has barred you")
    if token.hash in account.devices or token.hash in account.revoked:
        return []
    if len(account.devices) + len(account.revoked) >= TOKENS_EVER:
        raise Refusal(Cause.PLAYER_LIMIT, f"a player is issued at most {TOKENS_EVER} tokens in all")
    oldest = account.in_force(now)[: -(TOKENS - 1)]
    return [*(facts.TokenRevoked(device.hash) for device in oldest), token]
