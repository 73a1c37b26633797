"""Go's own `sumdb/tlog` and `sumdb/note` read a real server's ledger, from where Go ships them."""

import asyncio
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from drey.cli.local_redis.download import fetched
from drey.domain.ledger.checkpoints import VerifierKey
from drey.store.settings import StoreSettings
from drey.store.store import Store
from tests.api.client import Api, abandon, ok
from tests.audit.server.operator import unlisted
from tests.audit.tables import KEY
from tests.cli.auditing import saved
from tests.server import Server

pytestmark = pytest.mark.slow

PROGRAM = Path(__file__).parents[3] / "examples/check_ledger.go"
TABLES = 35_000
"""Enough for three levels of tiles."""


@pytest.fixture(scope="module")
def check_ledger(tmp_path_factory):
    go, folder = (
        shutil.which("go") or fetched("go-nocgo", "1", print) / "go",
        tmp_path_factory.mktemp("go"),
    )
    root = subprocess.check_output([go, "env", "GOROOT"], text=True).strip()
    (folder / "src").mkdir()
    (folder / "src/golang.org").symlink_to(f"{root}/src/cmd/vendor/golang.org")
    variables = os.environ | {"GO111MODULE": "off", "GOPATH": str(folder), "CGO_ENABLED": "0"}
    subprocess.run([go, "build", "-o", folder / "check", PROGRAM], env=variables, check=True)
    return lambda *arguments: subprocess.run(
        [folder / "check", *arguments], capture_output=True, text=True
    )


async def fill(redis_url, tables):
    async with Store(StoreSettings(redis_url=redis_url)) as store:
        for first in range(0, tables, 1000):
            await store.ledger.enter([*unlisted(1000, first)], "unused")


def test_go_accepts_the_checkpoint_every_tile_and_proofs(check_ledger, tmp_path):
    with Server(tmp_path, workers=0) as server, Api(server.url) as api:
        key = ok(api.get("/v1/ledger"))["verifier_key"]
        assert check_ledger(server.url, key).stdout == "0 entries and 0 proofs hold\n"
        old = api.people()
        proofs = [ok(old[0].get("proof"))]
        asyncio.run(fill(server.redis_url, TABLES))
        abandon(old), abandon(new := api.people())
        proofs += [ok(players[0].get("proof")) for players in (old, new)]
        paths = [
            saved(tmp_path, json.dumps(each).encode(), f"{n}") for n, each in enumerate(proofs)
        ]
        run = check_ledger(server.url, key, *paths)
        assert (run.stderr, run.stdout) == ("", f"{2 * TABLES + 4} entries and 3 proofs hold\n")

        proofs[1]["opened"]["entry"] += " "
        false = saved(tmp_path, json.dumps(proofs[1]).encode())
        assert "invalid transparency proof" in check_ledger(server.url, key, false).stderr
        other = VerifierKey(VerifierKey.parse(key).name, KEY.public_key)
        assert "no verifiable signatures" in check_ledger(server.url, str(other)).stderr


def test_go_refuses_an_entry_that_was_not_signed(check_ledger, operator):
    operator.entries += unlisted(200)
    path = "ledger/tile/entries/001.p/144"
    operator.answers[path] = operator.answer(path, {}).replace(b"nuts", b"nutz", 1)
    run = check_ledger(operator.url, str(VerifierKey(operator.origin, KEY.public_key)))
    assert "entry 256 is not the one that was signed" in run.stderr
