"""An audit goes on from its last run, whatever befalls the server, the run or the folder."""

import asyncio
import json
import math
import signal
import sqlite3
import threading
import time
from functools import cache
from types import SimpleNamespace

import pytest

from drey.audit.reading import fetching
from drey.audit.server import findings_log, leaderboards, remote
from drey.audit.server.state import opened_state
from drey.domain.ledger.checkpoints import Checkpoint, VerifierKey
from drey.domain.ledger.merkle import leaf_hash, parent_hash
from drey.domain.ratings.model import MODEL
from drey.domain.record.signing import ServerKey
from drey.transport import connection
from tests.audit.server.conftest import rated
from tests.audit.server.operator import unlisted
from tests.audit.signing import SigningTable
from tests.audit.tables import KEY, give_up, play_until, started, step
from tests.cli.auditing import OBEYED, drey, saved


def fetched(operator):
    asked = [path for path in operator.asked if "history" in path or "entries" in path]
    operator.asked.clear()
    return asked


def test_a_second_run_fetches_only_what_is_new(operator, audit, state):
    assert audit()["verdict"] == "sound"
    operator.host(rated("old"))
    operator.entries += unlisted(300)
    playing = operator.host(SigningTable("late", rated=True))
    report = audit("--jobs", 2)
    assert (report["verdict"], report["size"], report["ratings"]) == ("sound", 603, 2)
    assert [(each["table"], each["players"]) for each in report["oldest_open"]] == [
        ("late", ["Ann", "Bo"])
    ]
    fetched(operator)
    operator.host(playing.resigned(1))
    report = audit()
    assert fetched(operator) == ["ledger/tile/entries/002.p/92", "tables/late/history"]
    assert (report["new_entries"], report["new_histories"], report["oldest_open"]) == (1, 1, [])
    assert (audit()["tables"]["verified"], fetched(operator)) == (2, [])
    assert "2 histories: 2 sound" in drey("verify", state / "histories", "--jobs", 1).stdout


def test_an_interrupted_run_gives_no_verdict_and_loses_nothing(operator, audit, state):
    for table in "abc":
        operator.host(rated(table))
    history = operator.answers["tables/b/history"]
    main = threading.get_ident()
    operator.answers["tables/b/history"] = lambda _: signal.pthread_kill(main, signal.SIGINT)
    assert drey("audit", operator.url, "--state", state, "--jobs", 1).exit_code == 130
    operator.answers["tables/b/history"] = history
    fetched(operator)
    assert audit()["tables"]["verified"] == 3
    assert fetched(operator) == ["tables/b/history", "tables/c/history"]


def test_games_that_end_during_a_run_accuse_nobody(operator, audit):
    ending = operator.host(SigningTable("ending", rated=True))
    operator.answers["tables/ending/history"] = ending.resigned().history()
    operator.answers["tables/ending/proof"] = lambda _: operator.host(ending) and {}
    operator.answers["games/nuts/leaderboard"] = {"items": []}

    def after_another_game(handler):
        del operator.answers[path := "games/truffles/leaderboard"]
        stale = operator.answer(path, {"limit": [9]})
        return operator.host(rated("later")) and stale

    operator.answers["games/truffles/leaderboard"] = after_another_game
    assert audit()["faults"] == []
    assert audit()["ratings"] == 2


def test_a_leaderboard_may_lag_a_moment_and_has_pages(operator, audit, monkeypatch):
    monkeypatch.setattr(leaderboards, "PAGE", 1)
    operator.host(rated("one"))
    stale = operator.answer(path := "games/truffles/leaderboard", {"limit": [9]})
    operator.host(rated("two"))
    operator.answers[path] = lambda _: operator.answers.pop(path) and stale
    assert (audit()["ratings"], operator.asked.count(path)) == (2, 3)
    operator.edit_leaderboard = lambda items: [each for each in items if each["handle"] != "Ann"]
    assert "leaves out Ann," in audit()["warnings"][0]


def test_bots_are_proved_for_histories_that_were_verified_without(operator, audit):
    local = play_until(started("truffles", listed=True), lambda table: table.bot_to_move)
    step(local, fallback=True)
    operator.host(give_up(local))
    verdicts = [audit(*flags)["verdict"] for flags in ([], ["--bots"], ["--bots"], [])]
    assert (verdicts, len(fetched(operator))) == (["sound", "unproven", "unproven", "sound"], 3)


def test_a_new_key_is_told_and_a_pinned_one_must_be_replaced(operator, audit):
    operator.host(rated("one"))
    audit()
    operator.key = ServerKey(b"x" * 32)
    operator.host(rated("two"))
    report = audit()
    assert (report["verdict"], "new key" in report["warnings"][0]) == ("sound", True)
    assert audit("--key", KEY.public_key)["kinds"] == ["checkpoint"]
    assert not audit()["key_checked"], "a key that failed is not pinned"
    audit("--key", VerifierKey(operator.origin, operator.key.public_key))
    assert audit()["key_checked"]
    assert not any("key" in warning for warning in audit()["warnings"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_what_others_kept_agrees_however_it_was_saved(operator, audit, tmp_path, encoding):
    local = operator.host(SigningTable("unlisted").resigned())
    texts = operator.checkpoint().decode(), local.history().decode()
    note, history = (
        saved(tmp_path, f"{text}\n".replace("\n", "\r\n").encode(encoding), name)
        for name, text in zip("nh", texts, strict=True)
    )
    operator.entries += unlisted(2)
    report = audit("--checkpoint", note, "--history", history)
    assert (report["verdict"], report["checkpoints"], report["histories"]) == ("sound", 1, 1)
    assert fetched(operator) == ["ledger/tile/entries/000.p/6"]


def test_another_servers_checkpoint_or_history_accuses_nobody(operator, audit, tmp_path):
    note = saved(tmp_path, operator.checkpoint(), "note")
    history = saved(tmp_path, rated("one").history())
    operator.key = ServerKey(b"x" * 32)
    assert audit("--checkpoint", note, "--history", history)["kinds"] == ["unreadable"] * 2


def drip(handler):
    for byte in b"HTTP/1.1 200 OK\r\nSlow: " + b"w" * 30:
        handler.wfile.write(bytes([byte]))
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("path", "answer", "words"),
    [
        ("ledger/checkpoint", 404, "no ledger here"),
        ("ledger/checkpoint", b"<html>", "no ledger here"),
        ("ledger/checkpoint", b"x" * 3_000_000, "larger than the limit"),
        ("keys", b"[]", "/v1/keys"),
        ("ledger/tile/entries/000.p/2", 500, "answered 500"),
        ("tables/one/history", 302, "points to /club/v1/elsewhere"),
        ("tables/one/history", b"\x1b[2J", "the history of table one"),
        (
            "games/nuts/leaderboard",
            {"items": [], "next": "again", "model": MODEL},
            "goes on past 10 pages",
        ),
        (
            "games/nuts/leaderboard",
            {"items": [{"handle": 1}], "model": MODEL},
            "no answer of Drey's",
        ),
    ],
    ids=lambda value: f"{value!s:.30}",
)
def test_what_cannot_be_read_gives_no_pass(operator, audit, state, path, answer, words):
    local = operator.host(rated("one"))
    operator.answers[path], operator.headers["Location"] = answer, "/club/v1/elsewhere"
    run = drey("audit", operator.url, "--state", state, "--jobs", 1)
    assert (run.exit_code, words in run.stdout, "elsewhere" in operator.asked) == (2, True, False)
    assert not OBEYED.search(run.stdout.partition("\n")[2])
    del operator.answers[path]
    operator.host(local)
    assert audit()["verdict"] == "sound"


def test_a_stalling_server_ends_the_run_and_holds_up_no_other_table(operator, audit, monkeypatch):
    for table in "abcd":
        operator.host(rated(table, moves=0))
    true_fetch = fetching.fetch

    def impatient(url, most_bytes, seconds, **rest):
        return true_fetch(url, most_bytes, 0.1 if url[-9] in "abc" else seconds, **rest)

    monkeypatch.setattr(remote, "fetch", impatient)
    operator.answers |= {f"tables/{table}/history": drip for table in "abc"}
    report = audit()
    assert (report["verdict"], report["tables"]["verified"]) == ("unreadable", 0)
    assert "3 downloads stalled" in report["faults"][-1]["detail"]
    assert audit()["tables"]["verified"] == 1


def test_an_endless_ledger_of_one_entry_gets_a_verdict(operator, audit, monkeypatch):
    monkeypatch.setattr(findings_log, "MOST_OF_A_KIND", 2)
    entry = next(unlisted(1))
    hashes = [leaf_hash(entry)]
    for _ in range(48):
        hashes.append(parent_hash(hashes[-1], hashes[-1]))
    note = Checkpoint(operator.origin, 2**48, hashes[-1]).signed(KEY)
    operator.answers["ledger/checkpoint"] = note.encode()
    operator.answers |= {f"ledger/tile/{n}/000": hashes[8 * n] * 256 for n in range(6)}
    operator.entries += [entry] * 256
    report = audit()
    assert report["kinds"] == ["opened_twice", "opened_twice", "unreadable"]
    assert (report["verdict"], report["unlisted_faults"]) == ("failed", 253)


def test_the_audit_waits_out_a_spent_rate_limit(operator, audit, monkeypatch):
    pauses = []

    async def sleep(seconds):
        pauses.append(math.ceil(seconds))

    clock = SimpleNamespace(**vars(asyncio) | {"sleep": sleep})
    monkeypatch.setattr(connection, "asyncio", clock)
    monkeypatch.setattr(fetching, "_connection", cache(connection.Connection))
    for left, waits in ((5, False), (0, True)):
        operator.headers["RateLimit"] = f'"requests";r={left};t=7'
        assert (audit()["verdict"], 7 in pauses) == ("sound", waits)


@pytest.mark.parametrize("status", [502, 503, 504])
def test_one_bare_error_from_a_proxy_does_not_end_the_run(operator, audit, monkeypatch, status):
    monkeypatch.setattr(fetching, "PATIENCE_SECONDS", 60)
    history = operator.host(rated("one")).history()
    answers = iter([status, history])
    operator.answers["tables/one/history"] = lambda _: next(answers)
    report = audit()
    assert (report["verdict"], report["tables"]["verified"]) == ("sound", 1)


def spoil_a_rating(folder):
    with sqlite3.connect(folder / "audit.sqlite") as database:
        false = json.dumps({"kind": "person", "games": 7})
        database.execute("UPDATE standings SET json = ?", [false])
    database.close()


DAMAGE = {
    "no database": lambda folder: (folder / "audit.sqlite").unlink(),
    "empty database": lambda folder: (folder / "audit.sqlite").write_bytes(b""),
    "garbled database": lambda folder: (folder / "audit.sqlite").write_bytes(b"x" * 9000),
    "half a database": lambda folder: (folder / "audit.sqlite").open("r+b", 0).truncate(16384),
    "no checkpoint": lambda folder: (folder / "checkpoint").unlink(),
    "garbled checkpoint": lambda folder: (folder / "checkpoint").write_bytes(b"\xff"),
    "a changed rating": spoil_a_rating,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_folder_is_named_and_never_begun_afresh(operator, audit, state, damage):
    operator.host(rated("one"))
    audit()
    DAMAGE[damage](state)
    for _ in range(2):
        run = drey("audit", operator.url, "--state", state)
        assert (run.exit_code, run.stdout, f"{state} is damaged" in run.stderr) == (2, "", True)


def test_a_folder_that_is_in_use_a_file_or_another_servers_is_named(operator, audit, state):
    audit()
    with opened_state(state):
        assert "in use" in drey("audit", operator.url, "--state", state).stderr
    assert "cannot use" in drey("audit", operator.url, "--state", state / "checkpoint").stderr
    assert "must begin with http" in drey("audit", "club.example", "--state", state).stderr
    operator.origin = "another"
    run = drey("audit", operator.url.replace("127.0.0.1", "localhost"), "--state", state)
    assert (run.exit_code, "is the audit of club.example/ledger" in run.stderr) == (2, True)
    assert "is now another" in audit()["warnings"][0]
