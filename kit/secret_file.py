"""A file that holds a key: 64 hex digits, readable by its owner alone."""

import json
import secrets
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from drey.domain.record.signing import KEY_BYTES
from drey.files.atomic import written_whole
from drey.transport.errors import BadFile

_LONGEST_FILE = 4096
_LET_IN = "Let this user read it and enter its folder."


class SecretFile(NamedTuple):
    """`what` it holds, the `flag` that names it, and the `remedy` if it is the wrong file.

    Both methods raise `BadFile`.
    """

    what: str
    flag: str
    remedy: str

    def read(self, path: Path) -> bytes:
        try:
            with path.open("rb") as file:
                content = file.read(_LONGEST_FILE)
        except OSError as error:
            remedy = _LET_IN if isinstance(error, PermissionError) else self.remedy
            detail = f"cannot read the {self.what} {path}: {error.strerror}. {remedy}"
            raise BadFile(detail) from error
        with suppress(ValueError):
            secret = bytes.fromhex(content.decode(json.detect_encoding(content)))
            if len(secret) == KEY_BYTES:
                return secret
        detail = f"{path} is not a {self.what}, which is {2 * KEY_BYTES} hex digits"
        raise BadFile(f"{detail}. {self.remedy}")

    def make(self, path: Path) -> None:
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with suppress(FileExistsError), written_whole(path, replace=False) as file:
                file.write(f"{secrets.token_hex(KEY_BYTES)}\n".encode())
        except OSError as error:
            detail = f"cannot write the {self.what} {path}: {error.strerror}"
            raise BadFile(f"{detail}. Pass another {self.flag}.") from error


def is_missing(path: Path) -> bool:
    """One that is only out of reach is not."""
    try:
        path.lstat()
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return False
