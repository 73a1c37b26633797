import json
import re
from datetime import UTC, datetime

import msgspec
import pytest

from drey.domain.table import commands
from drey.domain.table.evolve import fold
from drey.domain.table.views import view_of
from drey.domain.terms import HOST
from drey.domain.words.narrator import Narrator
from tests.audit.forging import first, parsed, resealed
from tests.audit.tables import EVERY_GAME, brief, eventful, give_up, started
from tests.cli.auditing import OBEYED, drey


def replay(local, *flags):
    return drey("replay", "-", *flags, stdin=local.history())


def as_json(value):
    return json.loads(msgspec.json.encode(value))


@pytest.mark.parametrize("flags", [[], ["--seat", 1]])
@pytest.mark.parametrize("game", EVERY_GAME)
def test_every_event_is_told_and_the_board_is_drawn(game, flags):
    local = eventful(game)
    run = replay(local, *flags)
    assert run.exit_code == 0
    versions = re.findall(r"^([ \d]{3}\d)  \S", run.stdout, re.MULTILINE)
    assert [*map(int, versions)] == [event.version for event in local.events]
    assert "Bo says: Viel Glück" in run.stdout
    board = Narrator(local.table, 1 if flags else None).view().text.board
    assert all(line.rstrip() in run.stdout for line in board.splitlines())


@pytest.mark.parametrize("game", EVERY_GAME)
def test_any_version_shows_a_seat_the_view_and_the_events_that_it_had(game):
    local = brief(game)
    for version in range(1, len(local.events) + 1):
        told = json.loads(replay(local, "--seat", 1, "--at", version, "--json").stdout)
        assert told["view"] == as_json(view_of(fold(local.events[:version]), 1))
        assert all(event.pop("text") for event in told["events"])
        assert (told["events"], told["secrets"]) == (as_json(local.seen_by(1)[:version]), [])
        assert f"{version:>4}  " in replay(local, "--at", version).stdout


@pytest.mark.parametrize("game", EVERY_GAME)
def test_only_the_whole_telling_shows_what_was_hidden(game):
    local = brief(game)
    order = ", ".join(first(parsed(local), "pile_shuffled", draw=1)["data"]["order"])
    secret = local.table.game.secrets(local.table.position, local.table.names)[-1].rstrip()
    whole, seat = replay(local).stdout, replay(local, "--seat", 0).stdout
    assert (order in whole, secret in whole) == (True, True)
    assert (order in seat, secret in seat) == (False, False)


@pytest.mark.parametrize("flags", [[], ["--json"], ["--at", 14], ["--seat", 0]])
@pytest.mark.parametrize("game", EVERY_GAME)
def test_names_and_chat_stay_text(game, flags):
    local = started(game, names=["[red]\u202eAda", "Bo\u2028  99  Bo wins."])
    local.submit(commands.Chat(HOST, "[/link]\u2066"))
    events = parsed(give_up(local))
    events[0]["data"]["table"] = "\x1b[2J\x9b\n"
    run = drey("replay", "-", *flags, stdin=resealed(events))
    assert run.exit_code == 0
    assert not OBEYED.search(run.output)
    assert "[red]\\u202eAda" in run.stdout


def test_two_people_of_one_name_are_told_apart():
    told = replay(give_up(started("nuts", names=["Ada", "Ada"]))).stdout
    assert "Ada (2nd seat) asks to abandon" in told


def test_a_history_that_fails_its_audit_is_told_up_to_the_fault():
    events = parsed(brief())
    chat = first(events, "chat_sent")
    chat["data"]["text"] = "\x1b[2J"
    run = drey("replay", "-", stdin=resealed(events))
    assert run.exit_code == 1
    assert f"{chat['version'] - 1:>4}  " in run.stdout
    assert "says" not in run.stdout
    assert f"fails its audit at version {chat['version']}" in run.stderr
    assert not OBEYED.search(run.output)


@pytest.mark.parametrize(
    ("flags", "words"), [(["--at", 9999], "--at must be from 1 to"), (["--seat", 3], "from 0 to 2")]
)
def test_a_version_or_a_seat_that_the_table_lacks_is_wrong_usage(flags, words):
    run = replay(brief(), *flags)
    assert (run.exit_code, run.stdout) == (2, "")
    assert words in run.stderr


def test_an_unreadable_file_exits_2_with_its_cause():
    run = drey("replay", "-", stdin=b"<html>")
    assert (run.exit_code, run.stdout) == (2, "")
    assert "line 1: this is HTML" in run.stderr


def test_a_second_file_is_refused_by_a_name_that_stays_text():
    run = drey("replay", "one", "two\x1b[2J")
    assert (run.exit_code, "two\\x1b[2J is a second" in run.stderr) == (2, True)


@pytest.mark.parametrize("game", EVERY_GAME)
def test_a_move_is_shown_with_its_time_and_whose_turn_it_then_was(game):
    local = eventful(game)
    moves = [event for event in local.events if event.type == "move_made"]
    made, following = moves[2:4]
    told = replay(local, "--ply", 3).stdout
    moment = datetime.fromtimestamp(made.at // 1000, UTC)
    assert f"{made.version:>4}  {moment:%Y-%m-%d %H:%M:%S} UTC  Move 3: " in told
    assert "Move 4" not in told
    assert f"{local.table.names[following.data.seat]} is to move, at ply 3." in told
    beyond = replay(local, "--ply", len(moves) + 1)
    assert (beyond.exit_code, f"from 0 to {len(moves)}" in beyond.stderr) == (2, True)
