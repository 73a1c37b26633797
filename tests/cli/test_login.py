import os
import re
import stat
import subprocess

import pytest
from click.testing import CliRunner

from drey.cli.main import main
from tests.api.client import Api, ok
from tests.api.players import Player
from tests.server import DREY, Server
from tests.waiting import PATIENCE


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def ann(server):
    with Api(server.url) as api:
        yield Player.new(api)


def logged_in(server, folder, answer):
    command = [*DREY, "login", "--url", f"{server.url}/#/", "--client-dir", folder]
    with subprocess.Popen(command, stdout=-1, stderr=-2, text=True) as login:
        shown = re.search(f"{server.url}/#/approve/([A-Z-]+) ", login.stdout.readline())
        answer(shown[1])
        return login.wait(PATIENCE), login.stdout.read()


def bot(server, folder):
    flags = "--url", server.url, "--client-dir", str(folder), "--games", "1"
    return CliRunner().invoke(main, ["bot", "easy", *flags, "--seek", "truffles", "--bots-after=0"])


def test_after_it_drey_bot_needs_no_token(server, ann, tmp_path):
    code, said = logged_in(server, tmp_path, lambda it: ok(ann.post("/me/approvals", user_code=it)))
    assert (code, f"Signed in as {ann.handle}" in said) == (0, True)
    [file] = (tmp_path / "tokens").iterdir()
    assert os.name != "posix" or stat.S_IMODE(file.stat().st_mode) == 0o600
    assert file.read_text().strip() not in said
    played = bot(server, tmp_path)
    assert (played.exit_code, "the deal is proved" in played.output) == (0, True), played.output
    listed = ok(ann.get("/me/tokens"))["items"][-1]
    assert (listed["client_id"], listed["scopes"]) == ("drey bot", ["read", "play"])
    ann.delete(f"/me/tokens/{listed['id']}")
    assert "revoked; `drey login` gets another" in bot(server, tmp_path).stderr


def test_a_refusal_is_one_line_and_leaves_no_token(server, ann, tmp_path):
    code, said = logged_in(server, tmp_path, lambda it: ann.delete(f"/me/approvals/{it}"))
    assert (code, said) == (1, f"Error: not signed in to {server.url}: the player said no\n")
    assert not [*(tmp_path / "tokens").iterdir()]
    refused = bot(server, tmp_path)
    assert (refused.exit_code, "first run `drey login`" in refused.stderr) == (2, True)


def test_a_folder_that_cannot_keep_the_token_is_named_before_any_code_is_asked_for(server):
    flags = "--url", server.url, "--client-dir", f"{__file__}/folder"
    result = CliRunner().invoke(main, ["login", *flags])
    assert (result.exit_code, result.stdout) == (2, "")
    assert "Not a directory" in result.stderr
