"""Schemathesis, with all its checks, modes and phases. DREY_TEST_FUZZ_SECONDS sets its time.

Four answers are excused: `invalid_options` for options whose parts contradict each other, which no
schema can state, `bots_unavailable` while the worker is busy, OAuth's 400 for a made-up device
code, and the 200 within which `/me/moves` refuses a malformed move. Hooks give Schemathesis tokens
and tables in play.
"""

import os
import re
import subprocess
import sys

import pytest

from drey.domain.catalog import GAMES
from tests.api.contract import ROOT
from tests.server import Server


def schemathesis(server, *flags):
    return [
        *(sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"),
        *("--checks", "all", "--mode", "all", "--request-timeout", "120"),
        *("--max-response-time", "120"),  # A long poll is meant to take a minute.
        *("--generation-database", "none", "--suppress-health-check", "too_slow", *flags),
    ]


@pytest.mark.slow
def test_with_no_hooks_it_finds_only_contradictory_options_and_its_own_reused_keys(tmp_path):
    """A table's stream never ends, and Schemathesis reads its `schema` as no generator does."""
    flags = "--max-time", "240", "--continue-on-failure", "--exclude-operation-id", "stream_events"
    with Server(tmp_path, bot_delay=86400) as server:
        run = subprocess.run(
            schemathesis(server, *flags), cwd=tmp_path, capture_output=True, text=True
        )
    assert "Test cases:" in run.stdout, run.stdout + run.stderr
    assert "= ERRORS =" not in run.stdout
    for finding in run.stdout.partition("= WARNINGS =")[0].split("Test Case ID")[1:]:
        oauth = "authorization_pending|slow_down|access_denied|expired_token|invalid_grant"
        assert re.search(f'":"(invalid_options|idempotency_key_reused|{oauth})"', finding), finding


@pytest.mark.long
def test_schemathesis_finds_nothing_and_reaches_play_in_every_game(tmp_path):
    seconds = os.environ.get("DREY_TEST_FUZZ_SECONDS")
    length = ["--max-time", seconds] if seconds else ["--max-examples", "10", "--seed", "1"]
    reached, token = tmp_path / "reached", "Authorization: Bearer the-right-one"
    # Bots never get their turn, which leaves the processor to the fuzzer and the worker to hints.
    with Server(tmp_path, bot_delay=86400) as server:
        variables = {
            "SCHEMATHESIS_HOOKS": "tests.api.document.fuzzing_hooks",
            "PYTHONPATH": os.pathsep.join([*sys.path, str(ROOT)]),
            "DREY_TEST_URL": server.url,
            "DREY_TEST_REACHED": str(reached),
        }
        run = subprocess.run(
            schemathesis(server, "--max-failures", "1", "--header", token, *length),
            cwd=tmp_path,
            env=os.environ | variables,
        )
    assert run.returncode == 0
    lines = {line.rpartition(" ")[0] for line in reached.read_text().splitlines()}
    answers = {" ".join(line.split()[:2]) for line in lines}
    assert {
        "get_feed 200",
        "get_review 200",
        "seek_table 201",
        "decline_invitation 200",
        "revoke_token 204",
    } <= answers
    assert {"create_tournament 201", "start_tournament 200", "resign 200"} <= answers
    for game in GAMES:
        assert f"make_move 200 {game} playing" in lines
