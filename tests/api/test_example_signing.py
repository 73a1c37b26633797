import subprocess
import sys

from tests.api.client import ok
from tests.server import DREY
from tests.source import ROOT
from tests.waiting import PATIENCE


def test_the_signing_example_prints_a_command_that_proves_its_moves(api, server):
    host = api.create("nuts", options={"goal": 2})
    command = [sys.executable, ROOT / "examples/signing.py", server.url, host.table]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bot:
        try:
            host.wait_for(lambda view: view["seats"][0]["name"])
            ok(host.post("start", first_seat=0))
            _, *arguments, key = bot.communicate(timeout=PATIENCE)[0].split()
        finally:
            bot.kill()
    assert subprocess.run([*DREY, *arguments, key]).returncode == 0
    assert subprocess.run([*DREY, *arguments, "ab" * 32]).returncode == 1
