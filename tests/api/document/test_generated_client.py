import os
import subprocess
import sys
from pathlib import Path

import pytest

from drey.domain.catalog import GAMES
from tests.api.contract import COMMITTED

pytestmark = pytest.mark.xdist_group("generated client")


@pytest.fixture(scope="module")
def run(server, tmp_path_factory):
    """Runs a program of this folder on a freshly generated client, and gives what it prints."""
    folder = tmp_path_factory.mktemp("generated")
    (folder / "config.json").write_text('{"post_hooks": []}')  # They would only reformat it.
    generate = [sys.executable, "-m", "openapi_python_client", "generate", "--fail-on-warning"]
    options = ["--meta", "none", "--path", COMMITTED, "--config", "config.json"]
    subprocess.run([*generate, *options], cwd=folder, check=True)

    def printed(program, *arguments):
        ran = subprocess.run(
            [sys.executable, Path(__file__).with_name(program), server.url, *arguments],
            env=os.environ | {"PYTHONPATH": str(folder), "NO_PROXY": "*"},
            capture_output=True,
            text=True,
        )
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    return printed


def test_a_generated_python_client_plays_every_game_with_no_hand_edit(run):
    for game in GAMES:
        assert run("generated_player.py", game).startswith(f"{game} finished")


def test_it_registers_seeks_follows_its_feed_and_reads_its_record(run):
    assert run("generated_member.py") == "1 1\n"
