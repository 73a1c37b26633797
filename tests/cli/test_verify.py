import gzip
import json
import os
import re
import shlex
import signal
import subprocess
from pathlib import Path

import msgspec
import pytest

from drey.audit import batch
from drey.audit.reading import unpacking
from drey.cli import printing
from drey.domain.table.local import LocalTable
from tests.audit.forging import first, parsed, resealed, written
from tests.audit.tables import KEY, brief, give_up, play_until, started, step
from tests.cli.auditing import OBEYED, drey, reports, saved
from tests.server import DREY


def tampered():
    return brief().history().replace("Grüße".encode(), b"Hello")


def with_a_fallback():
    local = play_until(started("truffles"), lambda table: table.bot_to_move)
    step(local, fallback=True)
    return give_up(local).history()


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
    sound = give_up(started("truffles", 2)).history()
    contents = {"s": sound, "u": with_a_fallback(), "x": b"<html>", "f": tampered()}
    paths = [saved(tmp_path, contents[kind], kind) for kind in files]
    assert drey("verify", "--bots", "--jobs", 1, *paths).exit_code == code


def test_every_kind_of_evidence_is_checked_and_reported(tmp_path):
    local = brief()
    seen = saved(tmp_path, msgspec.json.encode(local.seen_by(1)), "seen")
    path, head = saved(tmp_path, local.history()), local.events[8].hash
    flags = ["--key", KEY.public_key, "--receipt", f"9:{head}", "--seen", seen, "--seat", 1]
    text = drey("verify", path, *flags).stdout
    assert all(words in text for words in ("a key that was given", "1 found", "shows seat 1"))
    assert text.count("Warning") == text.count("Warning:  the deal is not proved") == 1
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
    assert quiet.stdout.splitlines()[2:] == [
        "Deals: 0 proved, 0 cut, 1 unproved",
        "2 histories: 1 failed, 1 sound; 38 repeated",
    ]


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
        tmp_path,
        give_up(started("nuts", 2, names=["\u202e[/x]", "\u2028SOUND"])).history(),
        "names",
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
        ("--jobs 2 <(cat game.jsonl) <(cat game.jsonl)", 0, "1 sound; 1 repeated"),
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


def test_two_histories_of_one_table_are_a_fork_that_names_both(tmp_path):
    ours = saved(tmp_path, brief().history(), "ours")
    theirs = saved(tmp_path, give_up(started("nuts")).history(), "theirs")
    run = drey("verify", ours, theirs, "--json", "--jobs", 1)
    fault = reports(run)[1]["fault"]
    assert (run.exit_code, fault["kind"]) == (1, "fork")
    assert all(words in fault["detail"] for words in (str(ours), str(theirs), "by one key"))


def test_local_tables_share_an_id_and_are_no_forks():
    games = [give_up(LocalTable.started("nuts", 2, seed=seed)).history() for seed in (1, 2)]
    assert "2 histories: 2 sound" in drey("verify", "-", stdin=b"".join(games)).stdout


def test_one_history_saved_in_two_ways_counts_once(tmp_path):
    plain = saved(tmp_path, brief().history(), "a")
    saved(tmp_path, json.dumps(parsed(brief()), indent=2).encode("utf-16"), "b")
    run = drey("verify", tmp_path, "--jobs", 1)
    assert (run.exit_code, run.stdout.splitlines()[-1]) == (0, "1 history: 1 sound; 1 repeated")
    assert reports(drey("verify", tmp_path, "--jobs", 1, "--json"))[1]["same_as"] == str(plain)


JOINS = {
    "cat": lambda history: history,
    "with no last newline": bytes.rstrip,
    "gzipped": gzip.compress,
    "saved by Notepad": lambda history: (
        history.replace(b"\n", b"\r\n").decode().encode("utf-8-sig")
    ),
    "saved by PowerShell": lambda history: history.decode().encode("utf-16"),
    "as arrays": lambda history: b"[%s]" % b",".join(history.splitlines()),
}


@pytest.mark.parametrize("form", JOINS)
def test_joined_histories_are_verified_one_by_one(form):
    joined = b"".join(JOINS[form](brief(game).history()) for game in ("nuts", "truffles"))
    run = drey("verify", "-", stdin=joined)
    assert (run.exit_code, run.stdout.splitlines()[-1]) == (0, "2 histories: 2 sound")


def test_a_fault_in_one_of_joined_histories_is_placed_and_spares_the_others():
    cut = brief("squirrels").history().splitlines(keepends=True)[:-1]
    newer = brief().history().replace(b'"rules":1', b'"rules":99')
    newer = resealed([json.loads(line) for line in newer.splitlines()])
    joined = b"".join([*cut, tampered(), newer, brief("truffles").history()])
    found = reports(drey("verify", "-", "--json", stdin=joined))
    kinds = [report["fault"] and report["fault"]["kind"] for report in found]
    assert kinds == ["unfinished", "chain", "unreadable", None]
    assert found[1]["line"] == len(cut) + 1
    assert found[1]["fault"]["line"] == len(cut) + found[1]["fault"]["version"]


def test_a_repeated_first_event_is_a_fault_and_no_second_history():
    history = brief().history()
    [report] = reports(drey("verify", "-", "--json", stdin=history.split()[0] + history))
    assert (report["fault"]["kind"], report["fault"]["version"]) == ("chain", 2)


KEY_FILES = {
    "as served": lambda keys: json.dumps({"items": [{"public_key": key} for key in keys]}),
    "jq .items": lambda keys: json.dumps([{"public_key": key} for key in keys], indent=2),
    "jq .items[].public_key": lambda keys: "".join(f'"{key}"\n' for key in keys),
    "typed": lambda keys: "\n\n".join(f" {key.upper()} " for key in keys),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", KEY_FILES)
def test_keys_are_read_from_a_file_however_it_was_saved(tmp_path, form, encoding):
    for keys, code in ((["ab" * 32, KEY.public_key], 0), (["ab" * 32], 1)):
        text = KEY_FILES[form](keys).replace("\n", "\r\n")
        path = saved(tmp_path, text.encode(encoding), "keys.json")
        assert drey("verify", "-", "--key", path, stdin=brief().history()).exit_code == code


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "no keys"),
        (b'{"items":[]}', "no keys"),
        (b'{"status":429,"detail":"slow down"}', "429: slow down"),
        (b'{"name":"x"}', "has no `public_key`"),
        (bytes(range(32)).hex().encode(), "the server's secret one"),
    ],
)
def test_a_file_with_no_public_key_accuses_nobody(tmp_path, content, words):
    run = drey("verify", "-", "--key", saved(tmp_path, content), stdin=brief().history())
    assert (run.exit_code, words in run.output) == (2, True)


def test_a_saved_view_is_a_receipt(tmp_path):
    for local, code in ((started("nuts"), 0), (started("nuts", 2), 1)):
        view = saved(tmp_path, msgspec.json.encode({"token": "t", "table": local.view(0)}))
        assert drey("verify", "-", "--receipt", view, stdin=brief().history()).exit_code == code


def test_a_backup_is_referred_to_import_even_past_the_limit_on_size(monkeypatch):
    backup = Path(__file__).parents[1] / "promises/released/format-1/backup"
    run = drey("verify", backup)
    assert (run.exit_code, "this is a backup" in run.stdout) == (2, True)
    monkeypatch.setattr(unpacking, "MOST_BYTES", 100)
    run = drey("verify", backup)
    assert (run.exit_code, "a backup, `drey import`" in run.stdout) == (2, True)
