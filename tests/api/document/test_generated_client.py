import os
import subprocess
import sys
from pathlib import Path

from drey.domain.catalog import GAMES
from tests.api.contract import COMMITTED

PLAYER = Path(__file__).with_name("generated_player.py")


def test_a_generated_python_client_plays_every_game_with_no_hand_edit(server, tmp_path):
    (tmp_path / "config.json").write_text('{"post_hooks": []}')  # They would only reformat it.
    generate = [sys.executable, "-m", "openapi_python_client", "generate", "--fail-on-warning"]
    options = ["--meta", "none", "--path", COMMITTED, "--config", "config.json"]
    subprocess.run([*generate, *options], cwd=tmp_path, check=True)
    for game in GAMES:
        played = subprocess.run(
            [sys.executable, PLAYER, server.url, game],
            env=os.environ | {"PYTHONPATH": str(tmp_path), "NO_PROXY": "*"},
            capture_output=True,
            text=True,
        )
        assert played.stdout.startswith(f"{game} finished"), played.stderr
