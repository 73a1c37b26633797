"""The keys with which a client's seats sign: one for a player, and a fresh one for each guest."""

from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from drey.domain.players.handles import handle_key
from drey.domain.table.signatures import message
from drey.kit.client.records import Records
from drey.kit.plain import Json
from drey.kit.secret_file import SecretFile, is_missing

_KEY_FILE = SecretFile("signing key", "key file", "Name a new file, and one is made.")


class Keys:
    def __init__(self, folder: Path, key_file: Path | None, records: Records) -> None:
        self._folder = folder
        self._key_file = key_file
        self._records = records
        self._secret: dict[str, Ed25519PrivateKey] = {}

    def public_key(self, handle: str | None) -> str:
        """For a new seat. The secret half is on disk first."""
        if path := self._path(handle):
            if is_missing(path):
                _KEY_FILE.make(path)
            return self._hold(_KEY_FILE.read(path))
        secret = Ed25519PrivateKey.generate().private_bytes_raw()
        self._records.meet(public_key := self._hold(secret), secret.hex())
        return public_key

    def can_act(self, view: Json) -> bool:
        """False at a seat that was taken with somebody else's key."""
        seat = view["seats"][view["you"]]
        public_key = seat.get("public_key")
        if public_key is not None and public_key not in self._secret:
            path = self._path((seat.get("player") or {}).get("handle"))
            if path and not is_missing(path):
                self._hold(_KEY_FILE.read(path))
            if secret := self._records.met(public_key):
                self._hold(bytes.fromhex(secret))
        return public_key is None or public_key in self._secret

    def signature(self, view: Json, what: str, **fields: object) -> Json:
        """Empty at a seat that has no key of this client's."""
        seat = view["you"]
        if seat is None or not self.can_act(view):
            return {}
        if not (key := self._secret.get(view["seats"][seat].get("public_key"))):
            return {}
        signed = message(what, view["id"], view["commitment"], seat, **fields)
        return {"signature": key.sign(signed).hex()}

    def _path(self, handle: str | None) -> Path | None:
        return self._key_file or (self._folder / f"{handle_key(handle)}.key" if handle else None)

    def _hold(self, secret: bytes) -> str:
        key = Ed25519PrivateKey.from_private_bytes(secret)
        self._secret[public_key := key.public_key().public_bytes_raw().hex()] = key
        return public_key
