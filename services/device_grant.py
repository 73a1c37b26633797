"""OAuth's device grant (RFC 8628): a program shows a code, and a player approves it elsewhere."""

import hashlib
import re
import secrets

from msgspec.structs import replace

from drey.domain.players import decide
from drey.domain.players.account import Account, Device
from drey.domain.players.facts import TokenIssued
from drey.domain.players.scopes import Scope
from drey.domain.refusals import Cause, Refusal
from drey.store import clock
from drey.store.counters.rates import Rates
from drey.store.ids import Ids
from drey.store.players.accounts import Accounts, hash_of
from drey.store.players.sign_ins import SignIn, SignIns

CODE_SECONDS = 600
POLL_SECONDS = 2
TOKEN_SECONDS = 365 * 24 * 3600

# Without vowels no code spells a word. Eight of these are 25 billion codes.
_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
_CODE_LENGTH = 8


class GrantError(Exception):
    """Why a program gets no token. `code` is one of OAuth's."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail


class DeviceGrant:
    """No token is stored. It is made as the program fetches it, from the secret device code."""

    def __init__(self, sign_ins: SignIns, accounts: Accounts, rates: Rates, ids: Ids) -> None:
        self._sign_ins = sign_ins
        self._accounts = accounts
        self._rates = rates
        self._ids = ids

    async def begin(self, client_id: str, scopes: tuple[Scope, ...]) -> tuple[SignIn, str]:
        """The request, and the device code with which its program asks for the token."""
        while True:
            code, ends = secrets.token_urlsafe(32), clock.now() + CODE_SECONDS * 1000
            sign_in = SignIn(_user_code_of(code), hash_of(code), client_id, scopes, ends)
            if await self._sign_ins.replace(None, sign_in):
                return sign_in, code

    async def pending(self, typed_code: str) -> SignIn:
        sign_in = await self._sign_ins.find(_as_issued(typed_code))
        if sign_in is None or sign_in.status != "pending":
            raise _no_such_code()
        return sign_in

    async def answer(self, typed_code: str, account: Account, by: str, *, approve: bool) -> SignIn:
        """`by` is the player's token. The same answer may be given again."""
        sign_in = await self._sign_ins.find(_as_issued(typed_code))
        if sign_in is None:
            raise _no_such_code()
        if sign_in.status == "pending":
            if approve:  # So that the player hears of a refusal, and not just the program.
                issued = TokenIssued("", sign_in.client_id)
                decide.issue_token(account, hash_of(by), issued, clock.now())
            answered = replace(
                sign_in,
                status="approved" if approve else "denied",
                handle=account.handle,
                approved_with=hash_of(by),
            )
            await self._sign_ins.replace(sign_in, answered)
            return await self.answer(typed_code, account, by, approve=approve)
        if sign_in.handle != account.handle or approve == (sign_in.status == "denied"):
            raise _no_such_code()
        return sign_in

    async def redeem(self, device_code: str, client_id: str | None) -> tuple[Device, str]:
        """The token, once. Raises `GrantError`."""
        sign_in = await self._sign_ins.find(_user_code_of(device_code))
        if sign_in is None or sign_in.device_code_hash != hash_of(device_code):
            raise GrantError("expired_token", "this code has expired, or was never issued")
        if client_id not in (None, sign_in.client_id):
            raise GrantError("invalid_grant", "this code was issued to another `client_id`")
        if sign_in.status == "pending":
            if not (await self._rates.take("polls", sign_in.user_code, 1, POLL_SECONDS)).allowed:
                raise GrantError("slow_down", "wait five seconds longer between calls from now on")
            raise GrantError("authorization_pending", "the player has not answered yet")
        if sign_in.status == "denied":
            raise GrantError("access_denied", "the player said no")
        if sign_in.status == "approved":
            # Issued first, so that an outage between the two steps spoils nothing.
            granted = await self._issue(sign_in, device_code)
            used = replace(sign_in, status="used", used_by=secrets.token_hex(8))
            if await self._sign_ins.replace(sign_in, used):
                return granted
        raise GrantError("invalid_grant", "this code has been used")

    async def _issue(self, sign_in: SignIn, device_code: str) -> tuple[Device, str]:
        name, secret = sign_in.client_id, self._ids.secret(self._ids.source("grant", device_code))
        terms = TokenIssued("", name, sign_in.scopes, TOKEN_SECONDS, client_id=name)
        try:
            return await self._accounts.issue_token(
                sign_in.handle, sign_in.approved_with, terms, secret
            )
        except Refusal as refusal:
            detail = f"the approval no longer holds: {refusal.detail}"
            raise GrantError("access_denied", detail) from refusal


def _user_code_of(device_code: str) -> str:
    """It follows from the device code, so that one record serves both."""
    digest = hashlib.sha256(b"user code " + device_code.encode(errors="replace")).digest()
    number, base = int.from_bytes(digest), len(_LETTERS)
    return _as_issued("".join(_LETTERS[number // base**n % base] for n in range(_CODE_LENGTH)))


def _as_issued(typed: str) -> str:
    letters = re.sub("[^A-Z0-9]", "", typed.upper())[: _CODE_LENGTH + 1]
    return f"{letters[: _CODE_LENGTH // 2]}-{letters[_CODE_LENGTH // 2 :]}"


def _no_such_code() -> Refusal:
    detail = "no program waits with this code: it is mistyped, has expired, or has been answered"
    return Refusal(Cause.NO_SUCH_CODE, detail)
