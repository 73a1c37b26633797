import gzip
import json
import os
import re
import shlex
import signal
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import msgspec
import pytest

from drey.audit import batch
from drey.audit.reading import sources, unpacking
from drey.cli import printing
from tests.audit.forging import first, parsed, resealed, written
from tests.audit.tables import KEY, brief, give_up, play_until, started, step
from tests.cli.auditing import OBEYED, drey, saved
from tests.server import DREY


def tampered():
    return brief().history().replace("Grüße".encode(), b"Hello")


def with_a_fallback():
    local = play_until(started("truffles"), lambda table: table.bot_to_move)
    step(local, fallback=True)
    return give_up(local).history()


def reports(run):
    return [json.loads(line) for line in run.stdout.splitlines()]


def test_a_sound_history_exits_0_and_says_what_it_rests_on(tmp_path):
    run = drey("verify", saved(tmp_path, brief().history()))
    assert run.exit_code == 0
    assert "SOUND" in run.stdout
    assert "from seat 1 (Passer-by), who left, then seat 1 (Bo), then seat 0 (Zoë 🐿)" in run.stdout
    assert "the signer was not checked against a known key" in run.stdout


def test_a_failed_check_exits_1_and_names_the_version(tmp_path):
    version = first(parsed(brief()), "chat_sent")["version"]
    run = drey("verify", saved(tmp_path, tampered()))
    assert run.exit_code == 1
    assert f"version {version}, line {version} (chain)" in run.stdout


def test_an_unproven_bot_move_exits_3_only_when_bots_are_checked(tmp_path):
    path = saved(tmp_path, with_a_fallback())
    assert drey("verify", path).exit_code == 0
    run = drey("verify", path, "--bots")
    assert run.exit_code == 3
    assert "1 unproven, first at version" in run.stdout


@pytest.mark.parametrize(
    ("files", "code"), [("su", 3), ("sux", 2), ("xfus", 1), ("fx", 1), ("ss", 0)]
)
def test_the_gravest_verdict_gives_the_exit_code(tmp_path, files, code):
    sound = give_up(started("truffles")).history()
    contents = {"s": sound, "u": with_a_fallback(), "x": b"<html>", "f": sound[:-1] * 2}
    paths = [saved(tmp_path, contents[kind], kind) for kind in files]
    assert drey("verify", "--bots", "--jobs", 1, *paths).exit_code == code


def test_every_kind_of_evidence_is_checked_and_reported(tmp_path):
    local = brief()
    seen = saved(tmp_path, msgspec.json.encode(local.seen_by(1)), "seen")
    path, head = saved(tmp_path, local.history()), local.events[8].hash
    flags = ["--key", KEY.public_key, "--receipt", f"9:{head}", "--seen", seen, "--seat", 1]
    text = drey("verify", path, *flags).stdout
    assert all(words in text for words in ("a key that was given", "1 found", "shows seat 1"))
    assert "Warning" not in text
    for flag in (["--key", "0" * 64], ["--receipt", f"8:{head}"], ["--seen", seen, "--seat", 0]):
        run = drey("verify", path, "--json", *flag)
        assert (run.exit_code, reports(run)[0]["fault"]["kind"]) == (1, flag[0][2:])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--key", "abc"], "64 hex digits"),
        (["--key", ""], "64 hex digits"),
        (["--receipt", "12"], "VERSION:HASH"),
        (["--seen", "absent"], "No such file"),
        (["--seat", "1"], "needs --seen"),
        (["-"], "only once"),
    ],
)
def test_wrong_usage_exits_2_with_one_line(arguments, words):
    run = drey("verify", "-", *arguments, stdin=brief().history())
    assert (run.exit_code, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert words in run.stderr


def test_folders_files_and_standard_input_are_reported_in_order_by_several_processes(tmp_path):
    folder = tmp_path / "games"
    paths = [saved(folder, brief().history(), f"{n // 10}/{n}.any") for n in range(10, 50)]
    paths[17].write_bytes(tampered())
    saved(folder, b"no history", ".DS_Store")
    (folder / "loop").symlink_to(folder)
    os.mkfifo(folder / "pipe")
    run = drey("verify", folder, "-", "--json", "--jobs", 2, stdin=gzip.compress(brief().history()))
    assert [report["source"] for report in reports(run)] == [*map(str, paths), "-"]
    assert [n for n, report in enumerate(reports(run)) if report["verdict"] != "sound"] == [17]
    quiet = drey("verify", folder, "--quiet", "--jobs", 1)
    assert quiet.stdout.splitlines()[2:] == ["40 histories: 1 failed, 39 sound"]


@pytest.mark.parametrize("name", ["", "absent"])
def test_an_empty_folder_or_a_missing_file_is_no_pass(tmp_path, name):
    assert drey("verify", tmp_path / name).exit_code == 2


def test_a_broken_link_in_a_folder_is_not_passed_over(tmp_path):
    saved(tmp_path, brief().history())
    (tmp_path / "lost").symlink_to("nowhere")
    assert "1 unreadable, 1 sound" in drey("verify", tmp_path, "--jobs", 1).stdout


def test_an_interrupted_run_gives_no_verdict(monkeypatch):
    monkeypatch.setattr(batch, "read_source", lambda source: signal.default_int_handler(2, None))
    assert drey("verify", "-").exit_code == 130


def test_a_long_run_shows_progress_beside_its_output(tmp_path, monkeypatch):
    monkeypatch.setattr(printing, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(printing, "_LOG_SECONDS", 0)
    path = saved(tmp_path, with_a_fallback())
    run = drey("verify", path, path, "--json", "--bots", "--jobs", 1)
    assert len(reports(run)) == 2
    assert "0 of 1 bot moves of history 2" in run.stderr
    assert "1 of 2 histories" in run.stderr


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_nothing_in_a_file_or_its_name_commands_the_terminal(tmp_path, flags):
    trick = "\x1b]0;x\x07\x9b2J\r\u202e[bold red]"
    events = parsed(brief())
    events[0]["data"]["table"] = trick
    saved(tmp_path, resealed(events), f"sound{trick}\nSOUND \udcff")
    events[3]["data"][trick] = trick
    saved(tmp_path, resealed(events), "unknown field")
    saved(tmp_path, written([{"status": trick, "detail": trick}]), "problem")
    saved(
        tmp_path, give_up(started("nuts", names=["\u202e[/x]", "\u2028SOUND"])).history(), "names"
    )
    run = drey("verify", tmp_path, "--jobs", 1, *flags)
    output = re.sub(r"\x1b\[3[12]m\x1b\[1m[A-Z]+\x1b\[0m", "", run.output)
    assert not OBEYED.search(output)
    assert output.count("[bold red]") >= 4
    assert "\nSOUND" not in output
    assert not OBEYED.search(drey("verify", "-", "--seen", tmp_path / "problem").output)


def test_the_command_needs_no_server_library_and_survives_a_narrow_encoding():
    run = subprocess.run(
        [*DREY, "verify", "-"],
        input=brief().history(),
        env=os.environ | {"PYTHONIOENCODING": "latin-1", "PYTHONPROFILEIMPORTTIME": "1"},
        capture_output=True,
    )
    assert run.returncode == 0
    assert b"Zo\xeb \\U0001f43f" in run.stdout
    imported = set(re.findall(rb"\| +(\w+)$", run.stderr, re.MULTILINE))
    assert imported & {b"click", b"redis", b"litestar", b"rq"} == {b"click"}


@pytest.mark.parametrize(
    ("rest", "code", "words"),
    [
        ("--jobs 2 <(cat game.jsonl) <(cat game.jsonl)", 0, "2 sound"),
        ("- <&-", 2, "it is closed"),
        ("game.jsonl 1<game.jsonl", 2, "cannot write the output"),
    ],
)
def test_a_shells_redirections_work_or_are_named(tmp_path, rest, code, words):
    saved(tmp_path, brief().history())
    command = ["bash", "-c", f"{shlex.join(DREY)} verify {rest}"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == code
    assert words in run.stdout + run.stderr


class Answers(BaseHTTPRequestHandler):
    def do_GET(self):
        history = brief().history()
        self.server.asked.append(self.path)
        match self.path:
            case "/busy" if self.server.asked.count("/busy") == 1:
                self.answer(429, b"", {"Retry-After": 0})
            case "/history" | "/busy":
                self.answer(200, history)
            case "/packed":
                self.answer(200, gzip.compress(history), {"Content-Encoding": "gzip"})
            case "/moved":
                self.answer(302, b"moved", {"Location": "/history"})
            case "/to-ftp":
                self.answer(302, b"", {"Location": f"ftp://127.0.0.1:{self.server.server_port}/"})
            case "/loop":
                self.answer(302, b"", {"Location": "/loop"})
            case "/down":
                self.answer(503, b"<html>", {"Retry-After": 0})
            case "/playing":
                self.answer(409, b'{"status":409,"detail":"the table is playing\\u001b[2J"}')
            case "/cut":
                self.answer(200, history[:99], {"Content-Length": len(history)})
            case "/vast":
                self.answer(200, history * 4)
            case "/silent":
                self.rfile.read()

    def answer(self, status, body, headers=None):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), Answers) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("path", ["/history", "/packed", "/moved", "/busy"])
def test_a_history_is_fetched_from_a_url(site, path):
    [report] = reports(drey("verify", site + path, "--json"))
    assert report["table"]["head"] == brief().table.head


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("/playing", "409: the table is playing\\x1b[2J"),
        ("/down", "503: Service Unavailable"),
        ("/cut", "download was cut short"),
        ("/vast", "larger than the limit"),
        ("/loop", "answered 302"),
        ("/to-ftp", "unknown url type"),
        ("/silent", "timed out"),
        ("/with space", "cannot fetch it"),
    ],
)
def test_a_url_that_gives_no_history_is_unreadable(site, monkeypatch, path, words):
    monkeypatch.setattr(unpacking, "MOST_BYTES", 2 * len(brief().history()))
    if path == "/silent":
        monkeypatch.setattr(sources, "SILENT_SECONDS", 0.1)
    run = drey("verify", site + path)
    assert run.exit_code == 2
    assert words in run.stdout
