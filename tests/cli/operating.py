"""An operator's commands, run on the test's Redis."""

import asyncio
import gzip

import pytest
from click.testing import CliRunner

from drey.cli.main import main

__all__ = ["backup", "drey"]


@pytest.fixture
def drey(redis_url):
    async def run(*arguments, exit_code=0):
        words = [*map(str, arguments), "--redis-url", redis_url, "--redis-timeout", "120"]
        ran = await asyncio.to_thread(CliRunner().invoke, main, words, catch_exceptions=False)
        assert ran.exit_code == exit_code, ran.output
        return ran.output

    return run


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "backup.gz"


def rewrite(backup, change):
    backup.write_bytes(gzip.compress(change(gzip.decompress(backup.read_bytes()))))
