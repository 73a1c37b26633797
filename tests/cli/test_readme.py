import os
import re
import shlex
import subprocess
import sys

from tests.server import Server
from tests.source import ROOT
from tests.waiting import PATIENCE


def test_the_readmes_curl_lines_play_a_game_to_the_end_and_audit_it(tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)
    [lines] = [block for block in blocks if "curl" in block]
    launcher = tmp_path / "drey"
    launcher.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m drey "$@"\n')
    launcher.chmod(0o755)
    with Server(tmp_path / "server") as server:
        done = subprocess.run(
            ["bash", "-euc", lines.replace("http://127.0.0.1:8000", server.url)],
            cwd=tmp_path,
            env=os.environ | {"no_proxy": "127.0.0.1"},
            capture_output=True,
            text=True,
            timeout=3 * PATIENCE,
        )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "'winners': [" in done.stdout
    assert "sound" in done.stdout.lower()
