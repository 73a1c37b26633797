"""The shell lines of the guides to the API and to own bots, run as they are printed."""

import os
import re
import shlex
import subprocess
import sys

from tests.server import Server
from tests.source import ROOT
from tests.waiting import PATIENCE


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def output_of(lines, folder):
    launcher = folder / "drey"
    launcher.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m drey "$@"\n')
    launcher.chmod(0o755)
    path = f"{folder}{os.pathsep}{os.environ['PATH']}"
    variables = {"no_proxy": "127.0.0.1", "PATH": path, "XDG_CONFIG_HOME": str(folder / "config")}
    with Server(folder / "server") as server:
        done = subprocess.run(
            ["bash", "-euc", lines.replace("http://127.0.0.1:8000", server.url)],
            cwd=folder,
            env=os.environ | variables,
            capture_output=True,
            text=True,
            timeout=3 * PATIENCE,
        )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_curl_lines_cut_a_deal_play_it_to_the_end_and_prove_it(tmp_path):
    [lines] = [block for block in blocks("docs/api.md", "sh") if "curl" in block]
    said = output_of(lines, tmp_path)
    assert "'winners': [" in said
    assert "SOUND" in said
    assert "proved" in said
    assert "unproved" not in said


def test_the_guide_takes_a_bot_from_its_first_line_to_an_audited_tournament(tmp_path):
    for block in blocks("docs/own-bots.md", "python"):
        (tmp_path / block.split()[1]).write_text(block)
    said = output_of("".join(blocks("docs/own-bots.md", "sh")), tmp_path)
    assert "mybot.py:play" in said
    assert "thinker.py:play" in said
    assert len(re.findall("(won|lost) from seat", said)) == 3
    assert re.search(r"(?i)^sound ", said, re.MULTILINE)
