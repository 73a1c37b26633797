import subprocess
import sys

from tests.api.client import ok
from tests.server import DREY
from tests.source import ROOT
from tests.waiting import PATIENCE


def test_the_signing_example_prints_a_command_that_proves_its_deal_and_moves(
    api, server, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    host = api.create("nuts", options={"goal": 2})
    command = [sys.executable, ROOT / "examples/signing.py", server.url, host.table]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bot:
        try:
            host.wait_for(lambda view: view["seats"][0]["name"])
            ok(host.post("start", first_seat=0))
            _, *arguments, key = bot.communicate(timeout=PATIENCE)[0].split()
        finally:
            bot.kill()
    assert b'"deal":"proved"' in subprocess.check_output([*DREY, *arguments, key, "--json"])
    assert subprocess.run([*DREY, *arguments, "ab" * 32]).returncode == 1
