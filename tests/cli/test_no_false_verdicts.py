"""Input past a limit is refused within a small memory, and no crash looks like a verdict."""

import gzip
import json
import os
import resource
import socket
import subprocess
import sys
from urllib.parse import quote

import pytest

from drey.audit import batch
from drey.audit.reading.unpacking import MOST_BYTES
from drey.audit.server.state import opened_state
from drey.cli import audit
from drey.domain.ledger.checkpoints import Checkpoint
from tests.audit.tables import KEY, brief
from tests.cli.auditing import drey, saved
from tests.server import DREY

GIGABYTE = 2**30
EVENT = b'{"version":1,"at":0,"type":"a","data":{},"salt":"","hash":""}\n'
EVIDENCE = {"type": "drey_evidence", "kind": "rating", "detail": ""}


def capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (GIGABYTE, GIGABYTE))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    command = [*DREY, *map(str, arguments)]
    run = subprocess.run(command, preexec_fn=cap, capture_output=True, text=True)
    assert "memory" not in run.stderr
    return run.returncode, run.stdout + run.stderr


def vast_line(path):
    with path.open("wb") as file:
        file.truncate(3 * GIGABYTE)
    return path


def packed(folder, start, repeated, end=b""):
    count = (MOST_BYTES - 2**20) // len(repeated)
    return saved(folder, gzip.compress(start + repeated * count + end, 1), "packed.json")


@pytest.mark.parametrize("command", ["evidence", "verify", "stats"])
def test_a_vast_line_is_refused(tmp_path, command):
    keys = ["--key", KEY.public_key] * (command == "evidence")
    code, said = capped(command, vast_line(tmp_path / "vast.json"), *keys)
    assert (code, "larger than the limit" in said) == (2, True), said


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "file", "cause"),
    [
        ("replay {}/vast", "vast", "larger than the limit"),
        ("verify - --game {}/vast.py:Game", "vast.py", "larger than the limit"),
        ("worker --key-file {}/key --redis-url {redis}", "key", "is not a server key"),
        ("audit {url} --state {}/state", "state/checkpoint", "not a checkpoint"),
        ("bot easy --url {url} --client-dir {}", "tokens/{url}", "token"),
    ],
)
def test_every_other_vast_file_is_refused(tmp_path, redis_url, words, file, cause):
    with opened_state(tmp_path / "state"):
        (tmp_path / "tokens").mkdir()
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        vast_line(tmp_path / file.format(url=quote(url, safe="")))
        code, said = capped(*words.format(tmp_path, url=url, redis=redis_url).split())
    assert (code, cause in said) == (2, True), said


def test_a_vast_line_among_the_entries_beside_evidence_is_refused(tmp_path):
    note = Checkpoint("club.example", 1, bytes(32)).signed(KEY)
    path = saved(tmp_path, json.dumps(EVIDENCE | {"checkpoints": [note]}).encode(), "rating.json")
    vast_line(tmp_path / "entries.jsonl")
    code, said = capped("evidence", path, "--key", KEY.public_key)
    assert (code, "past the limit" in said) == (2, True), said


def test_evidence_of_millions_of_values_is_refused(tmp_path):
    start = json.dumps(EVIDENCE).encode()[:-1] + b',"served":['
    code, said = capped("evidence", packed(tmp_path, start, b"{},", b"{}]}"), "--key", "0" * 64)
    assert (code, "more values than the limit" in said) == (2, True), said


@pytest.mark.slow
@pytest.mark.parametrize("flag", [None, "--key", "--receipt", "--seen", "--proof"])
@pytest.mark.parametrize("repeated", [EVENT, b"{}", b"ab\n", b"[", b'{"items":[{},{},{}]}'])
def test_a_small_gzip_of_millions_of_anything_is_refused(tmp_path, flag, repeated):
    bomb, game = packed(tmp_path, b"", repeated), saved(tmp_path, brief().history())
    code, said = capped("verify", *([game, flag, bomb] if flag else [bomb]))
    assert code == 2, said


@pytest.mark.parametrize(("error", "code"), [(MemoryError, 2), (KeyError, 70)])
@pytest.mark.parametrize("command", ["evidence", "verify", "stats", "audit"])
def test_a_crash_is_no_verdict(tmp_path, monkeypatch, command, error, code):
    def crash(*_):
        raise error

    monkeypatch.setattr(batch, "read_source", crash)
    monkeypatch.setattr(audit, "read_file", crash)
    monkeypatch.setattr(audit, "audit_server", crash)
    arguments = {
        "evidence": ["file", "--key", KEY.public_key],
        "audit": ["http://127.0.0.1", "--state", tmp_path],
    }
    assert drey(command, *arguments.get(command, ["-"])).exit_code == code


def test_a_reader_that_goes_away_gets_no_verdict(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    command = [*DREY, "verify", saved(tmp_path, brief().history())]
    run = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (run.returncode, run.stderr) == (141, b"")


def test_help_and_the_commands_for_auditors_and_players_need_nothing_that_only_posix_has(tmp_path):
    program = """
import os, signal, sys, time
sys.modules.update(dict.fromkeys(["fcntl", "resource", "pwd", "grp", "termios", "uvloop"]))
for module, names in [
    (os, "fork register_at_fork getuid geteuid killpg setsid nice sched_getaffinity O_DIRECTORY"),
    (signal, "SIGHUP SIGKILL SIGCHLD SIGALRM SIGUSR1 SIGPIPE"),
    (time, "CLOCK_MONOTONIC CLOCK_BOOTTIME clock_gettime clock_gettime_ns"),
]:
    for name in names.split():
        vars(module).pop(name, None)
from drey.cli.main import main
names = "verify audit evidence stats replay arena login bot".split()
for arguments in [["--help"], *([name, "--help"] for name in names)]:
    assert main(arguments, standalone_mode=False) == 0
main(["verify", sys.argv[1]])
"""
    game = saved(tmp_path, brief().history())
    run = subprocess.run([sys.executable, "-c", program, game], capture_output=True, text=True)
    assert (run.returncode, "SOUND" in run.stdout) == (0, True), run.stderr
    assert "serve" in run.stdout
