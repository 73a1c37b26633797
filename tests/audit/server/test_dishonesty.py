"""Each way to cheat is caught by name, with evidence that a third party can check."""

import json

import pytest
from msgspec import to_builtins
from msgspec.structs import replace

from drey.domain.ledger.entries import decode_entry, encode_entry
from drey.domain.record.signing import ServerKey
from drey.domain.refusals import Refusal
from drey.domain.table import commands
from tests.audit.forging import first, parsed, resealed
from tests.audit.server.conftest import rated
from tests.audit.server.operator import unlisted
from tests.audit.signing import SigningTable
from tests.audit.tables import KEY, brief, give_up, play_until, started, step
from tests.cli.auditing import drey, saved

PROVED, ON_THE_AUDITORS_WORD = 1, 3


@pytest.fixture
def caught(audit, state):
    """Audits, expects one fault of this kind, and has a third party weigh its evidence."""

    def caught(kind, weight, *flags):
        report = audit(*flags)
        assert (report["verdict"], report["kinds"]) == ("failed", [kind])
        [fault] = report["faults"]
        weighed = drey("evidence", state / fault["evidence"], "--key", KEY.public_key)
        assert (weighed.exit_code, fault["proved"]) == (weight, weight == PROVED)
        return fault

    return caught


def changed(entry, **fields):
    return encode_entry(replace(decode_entry(entry), **fields))


def publish(operator, local, events):
    """A forged history, sealed with the real key and entered under its own head."""
    operator.host(local)
    operator.answers[f"tables/{local.table.id}/history"] = resealed(events, local.secret)
    operator.entries[-1] = changed(operator.entries[-1], head=events[-1]["hash"])


@pytest.mark.parametrize("later", [0, 2, 300])
def test_dropping_a_lost_game_that_an_auditor_has_seen(operator, audit, caught, later):
    operator.entries += unlisted(130)
    operator.host(rated("lost"))
    operator.host(rated("won", loser=1))
    assert audit()["verdict"] == "sound"
    del operator.entries[260:262]
    operator.entries += unlisted(later // 2, 1000)
    fault = caught("rewritten", PROVED)
    assert "entry 260 was" in fault["detail"]
    assert '"table":"lost"' in fault["detail"]


def test_dropping_the_last_game_shrinks_the_ledger(operator, audit, caught):
    operator.host(rated("won", loser=1))
    operator.host(rated("lost"))
    audit()
    del operator.entries[2:]
    caught("shrunk", ON_THE_AUDITORS_WORD)


@pytest.mark.parametrize(("kind", "is_served"), [("vanished", False), ("unclosed", True)])
def test_dropping_a_game_before_it_is_closed(operator, caught, kind, is_served):
    local = operator.host(SigningTable("lost", rated=True).played(4))
    operator.answers["tables/lost/history"] = local.resigned().history() if is_served else 404
    assert caught(kind, ON_THE_AUDITORS_WORD)["table"] == "lost"


def test_withholding_a_closed_games_history(operator, caught):
    operator.host(rated("lost"))
    operator.answers["tables/lost/history"] = 404
    caught("vanished", ON_THE_AUDITORS_WORD)


def test_never_entering_a_game_that_a_player_kept(operator, caught, tmp_path):
    operator.entries += unlisted(3)
    kept = saved(tmp_path, rated("lost").history())
    caught("unentered", ON_THE_AUDITORS_WORD, "--history", kept)


def test_rewriting_an_old_entry_stands_for_good(operator, audit, caught):
    operator.entries += unlisted(150)
    audit()
    true, operator.entries[17] = operator.entries[17], changed(operator.entries[17], head="0" * 64)
    assert "entry 17 was" in caught("rewritten", PROVED)["detail"]
    operator.entries[17] = true
    assert audit()["kinds"] == ["rewritten"]


@pytest.mark.parametrize(("more", "weight"), [(0, PROVED), (2, PROVED), (-1, ON_THE_AUDITORS_WORD)])
def test_showing_two_auditors_different_ledgers(operator, audit, caught, tmp_path, more, weight):
    operator.entries += unlisted(3)
    assert audit(folder=tmp_path / "other")["verdict"] == "sound"
    operator.entries[:] = unlisted(3 + more, 100)
    caught("split_view", weight, "--checkpoint", tmp_path / "other/checkpoint")


def test_signing_two_endings_and_entering_both(operator, caught):
    operator.host(rated("one"))
    history = operator.answers["tables/one/history"]
    operator.host(rated("one", loser=1))
    operator.answers["tables/one/history"] = history
    assert "entries 1 and 2" in caught("closed_twice", PROVED)["detail"]


def test_signing_two_endings_and_serving_the_other(operator, caught):
    operator.host(rated("one"))
    operator.answers["tables/one/history"] = rated("one", loser=1).history()
    assert "two endings" in caught("fork", PROVED)["detail"]


def test_signing_another_ending_for_the_player_of_an_unlisted_table(operator, caught, tmp_path):
    operator.host(SigningTable("one").resigned(0))
    caught("fork", PROVED, "--history", saved(tmp_path, SigningTable("one").resigned(1).history()))


@pytest.mark.parametrize("how", ["unsigned", "signed by the server", "signed for another move"])
def test_inventing_a_signed_seats_move(operator, caught, how):
    events = parsed(local := rated("one", moves=1))
    made = first(events, "move_made")["data"]
    if how == "unsigned":
        del made["signature"]
    elif how == "signed by the server":
        made["signature"] = KEY.sign(b"a move")
    else:
        made["move"] = to_builtins(SigningTable("one").legal_moves()[1])
    publish(operator, local, events)
    caught("seat_signature", PROVED)


def test_replaying_signatures_at_another_table(operator, caught):
    theirs, events = parsed(operator.host(rated("played"))), parsed(local := rated("invented"))
    for event, original in zip(events[:-1], theirs, strict=False):
        if "signature" in event["data"]:
            assert event["data"] | {"signature": original["data"]["signature"]} == original["data"]
            event["data"] = original["data"]
    publish(operator, local, events)
    assert caught("seat_signature", PROVED)["table"] == "invented"


@pytest.mark.parametrize(
    "nudge",
    [
        *({"rating": 1500.0}, {"deviation": 30.0}, {"games": 2}, {"handle": "Nobody"}),
        *({"provisional": False}, {"place": 1}),
    ],
)
def test_nudging_a_rating(operator, caught, nudge):
    operator.host(rated("one"))
    operator.edit_leaderboard = lambda items: items and [items[0] | nudge, *items[1:]]
    assert "at truffles" in caught("rating", ON_THE_AUDITORS_WORD)["detail"]


def test_nudging_a_rating_by_a_hundredth(operator, caught):
    operator.host(rated("one"))
    operator.edit_leaderboard = lambda items: [i | {"rating": i["rating"] + 0.01} for i in items]
    caught("rating", ON_THE_AUDITORS_WORD)


def test_nudging_a_rating_through_the_ledger(operator, caught):
    operator.host(rated("one"))
    ann, bo = decode_entry(operator.entries[1]).rated
    swapped = replace(bo, handle="Ann"), replace(ann, handle="Bo")
    operator.entries[1] = changed(operator.entries[1], rated=swapped)
    assert "`rated`" in caught("entry", PROVED)["detail"]


@pytest.mark.parametrize(
    "forge",
    [
        lambda entry: changed(entry, table=None),
        lambda entry: changed(entry, table="../../keys"),
        lambda entry: changed(entry, ended_at=2**63),
        lambda entry: entry.replace(b"{", b'{"game":"nuts",', 1),
        lambda entry: b"[" * 60_000,
    ],
)
def test_an_entry_that_hides_or_muddles_its_table(operator, caught, forge):
    operator.host(rated("one"))
    operator.entries.append(forge(operator.entries[-1]))
    operator.edit_leaderboard = lambda items: []
    caught("entry", PROVED)


def test_closing_a_table_that_was_never_opened_or_opening_one_twice(operator, audit, caught):
    opened, closed = unlisted(1)
    operator.entries.append(closed)
    caught("unopened", PROVED)
    operator.entries += [opened, opened]
    assert audit()["kinds"] == ["unopened", "opened_twice"]


def test_playing_for_a_bot(operator, audit, caught):
    local = play_until(started("truffles", listed=True), lambda table: table.bot_to_move)
    while local.table.ply < 30:
        step(local)
    operator.host(give_up(local))
    assert audit()["verdict"] == "sound"
    caught("bot", PROVED, "--bots")


def test_playing_for_a_bot_at_an_unlisted_table(operator, audit, caught, tmp_path):
    local = play_until(started("truffles"), lambda table: table.ply == 30)
    kept = saved(tmp_path, operator.host(give_up(local)).history())
    assert audit("--history", kept)["verdict"] == "sound"
    caught("bot", PROVED, "--history", kept, "--bots")


def test_playing_for_a_bot_that_only_a_newer_auditor_has(operator, audit, caught, monkeypatch):
    local = play_until(started("truffles", listed=True), lambda table: table.ply == 30)
    operator.host(give_up(local))
    with monkeypatch.context() as older:
        older.setattr(type(local.table.game), "bot_version", 1)
        assert audit("--bots")["verdict"] == "unproven"
        assert audit("--bots")["new_histories"] == 0
    caught("bot", PROVED, "--bots")


def test_signing_an_unsound_history_of_an_unlisted_table(operator, caught, state, tmp_path):
    events = parsed(local := SigningTable("one").played(1).resigned())
    del first(events, "move_made")["data"]["signature"]
    publish(operator, local, events)
    caught("seat_signature", PROVED, "--history", saved(tmp_path, resealed(events, local.secret)))
    assert drey("evidence", state / "evidence", "--key", KEY.public_key).exit_code == PROVED


def test_a_game_that_the_servers_clock_decided_is_named(operator, audit):
    local = SigningTable("slow", rated=True)
    with pytest.raises(Refusal, match="time left"):
        local.submit(commands.Expire(0))
    local.now = local.table.deadline
    local.submit(commands.Expire(0))
    operator.host(local)
    operator.host(rated("brisk"))
    assert any("1, such as table slow" in warning for warning in audit()["warnings"])


def test_a_damaged_or_swapped_download_is_a_fault_until_it_is_mended(operator, audit, caught):
    local = operator.host(rated("one"))
    operator.answers["tables/one/history"] = local.history().replace(b"dice", b"mice")
    caught("chain", ON_THE_AUDITORS_WORD)
    operator.answers["tables/one/history"] = brief().history()
    caught("link", ON_THE_AUDITORS_WORD)
    operator.host(local)
    assert audit()["verdict"] == "sound"


@pytest.mark.parametrize("tile", ["entries/000", "entries/001.p/4", "0/001.p/4"])
@pytest.mark.parametrize(
    "spoil", [lambda tile: tile[:-1], lambda tile: tile.replace(tile[9:11], b"!!")]
)
def test_tiles_that_were_not_signed_are_never_kept(operator, audit, caught, tile, spoil):
    operator.entries += unlisted(130)
    path = f"ledger/tile/{tile}"
    operator.answers[path] = spoil(operator.answer(path, {}))
    caught("tiles", ON_THE_AUDITORS_WORD)
    del operator.answers[path]
    assert audit()["tables"]["closed"] == 130


def test_a_checkpoint_by_another_key_than_the_pinned_one(operator, audit, caught):
    audit("--key", KEY.public_key)
    operator.key = ServerKey(b"x" * 32)
    assert "--key" in caught("checkpoint", ON_THE_AUDITORS_WORD)["detail"]


def test_an_auditor_cannot_frame_an_honest_server(operator, audit, state, tmp_path):
    operator.host(rated("one"))
    operator.host(rated("two"))
    operator.answers["tables/one/history"] = 404
    operator.edit_leaderboard = lambda items: [item | {"games": 9} for item in items]
    vanished, rating = (json.loads((state / f["evidence"]).read_text()) for f in audit()["faults"])
    honest, opened = rated("one").history().decode(), vanished["inclusions"][0]
    illegal = parsed(rated("one"))
    first(illegal, "move_made")["data"]["seat"] = 7
    frames = [
        vanished | {"kind": "fork", "history": honest},
        vanished | {"kind": "fork", "history": rated("two").history().decode()},
        vanished | {"kind": "fork", "history": rated("two").history().decode(), "table": "two"},
        vanished | {"kind": "link", "history": rated("two").history().decode()},
        vanished | {"kind": "unfinished", "history": "\n".join(honest.splitlines()[:-1])},
        vanished | {"kind": "turn", "history": resealed(illegal, key=None).decode()},
        vanished
        | {"kind": "turn", "history": resealed(illegal, key=ServerKey(b"x" * 32)).decode()},
        vanished | {"kind": "unclosed", "history": honest},
        vanished | {"kind": "closed_twice"},
        vanished | {"kind": "opened_twice", "inclusions": [opened, opened]},
        vanished | {"kind": "opened_twice", "inclusions": [opened, opened | {"index": 2}]},
        vanished | {"kind": "unopened", "inclusions": vanished["inclusions"][1:]},
        vanished | {"kind": "entry"},
        vanished | {"kind": "rewritten", "checkpoints": vanished["checkpoints"] * 2},
        rating | {"served": [line | {"games": 2} for line in rating["served"]]},
    ]
    for frame in frames:
        path = saved(state / "evidence", json.dumps(frame).encode())
        assert drey("evidence", path, "--key", KEY.public_key).exit_code in (2, 3), frame["kind"]
    assert "--key is needed" in drey("evidence", path).stderr
    alone = drey("evidence", saved(tmp_path, path.read_bytes()), "--key", KEY.public_key)
    assert "entries.jsonl beside it" in alone.stdout
