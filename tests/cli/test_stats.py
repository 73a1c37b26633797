import csv
import json

import pytest

from drey.audit.stats.csv_files import as_text
from drey.domain.record.secret import Secret
from drey.domain.table import commands
from drey.domain.table.local import LocalTable
from drey.domain.terms import HOST
from tests.audit.signing import SigningTable
from tests.audit.tables import brief, eventful, give_up, started
from tests.cli.auditing import OBEYED, drey, saved
from tests.source import ROOT

PRACTICE = ROOT / "tests/audit/frozen/truffles-format1-practice.jsonl.gz"
FORMULA = '=HYPERLINK("x","Zoë, 🐿")'


@pytest.fixture
def folder(tmp_path):
    """Bo beats Ann twice and loses once. Guests and a bot play one game, and abandon another."""
    tables = [SigningTable(f"t{n}", rated=True).played(3).resigned(n // 2) for n in range(3)]
    tables += [eventful("truffles"), give_up(started("nuts", names=[FORMULA, "\u202eNA"]))]
    for number, local in enumerate(tables):
        saved(tmp_path / "games", local.history(), f"{number}.jsonl")
    return tmp_path / "games"


def stats(*arguments):
    return drey("stats", *arguments, "--jobs", 1)


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, strict=True))


def test_results_are_told_by_game_order_level_and_player(folder):
    found, table = json.loads(stats(folder, "--json").stdout), eventful("truffles").table
    assert [(each["game"], each["endings"]) for each in found["games"]] == [
        ("nuts", {"agreed": 1}),
        ("truffles", {"resigned": 3, "played_out": 1}),
    ]
    ann, bo, *guests = found["players"]
    assert (ann["player"], ann["wins"], bo["wins"], bo["games"], bo["par"]) == ("Ann", 1, 2, 3, 0.5)
    assert bo["interval"] == [0.2077, 0.9385]
    assert sorted(guest["guest"] for guest in guests) == ["Bo", "Zoë 🐿"]
    winners = table.ending.result.winners
    assert [(each["level"], each["wins"]) for each in found["levels"]] == [("easy", 2 in winners)]
    turns = [*dict.fromkeys(table.movers)]
    assert [each["wins"] for each in found["orders"]] == [seat in winners for seat in turns]
    text = stats(folder).stdout
    assert all(words in text for words in ("20.8% to 93.8%", "Bo (guest)", "Not caught:"))
    assert not OBEYED.search(text)


def test_games_and_moves_are_written_flat_with_names_kept_as_text(folder):
    games, moves = folder / "games.csv", folder / "moves.csv"
    for _ in range(2):
        assert stats(folder, "--games", games, "--moves", moves).exit_code == 0
    first, *_, last = rows(games)
    expected = {"table": "t0", "player_1": "Bo", "won_1": "True", "rank_0": "2", "name_2": ""}
    assert first.items() >= (expected | {"created_at": "2027-01-15 08:00:00"}).items()
    assert (last["name_0"], last["level_2"], last["won_0"]) == (f"'{FORMULA}", "easy", "")
    played = [row for row in rows(moves) if row["number"] == "4"]
    made = [json.loads(line) for line in eventful("truffles").history().splitlines()]
    assert [json.loads(row["move"]) for row in played] == [
        event["data"]["move"] for event in made if event["type"] == "move_made"
    ]
    assert {row["by"] for row in played} == {"human", "bot", "timeout"}
    assert (played[0]["seconds"], rows(moves)[0]["signed"]) == ("1.5", "True")


def test_a_practice_table_is_counted_and_is_in_no_figure_or_row(folder, tmp_path):
    sheets = "--games", tmp_path / "games.csv", "--moves", tmp_path / "moves.csv"
    before = json.loads(stats(folder, "--json", *sheets).stdout), *map(rows, sheets[1::2])
    after = json.loads(stats(folder, PRACTICE, "--json", *sheets).stdout), *map(rows, sheets[1::2])
    before[0]["histories"] += 1
    before[0]["shuffles"]["practice"] += 1
    assert after == before
    assert "1 practice table" in stats(PRACTICE).stdout


def test_only_text_that_would_be_misread_gets_an_apostrophe():
    misread = [
        "=1",
        "+1",
        "-1",
        "@a",
        " =1",
        "＝1",
        "007",
        "1e5",
        "NA",
        "None",
        "true",
        "Mar 1",
        "'a",
    ]
    assert [as_text(text) for text in misread] == [f"'{text}" for text in misread]
    plain = ["Ann 2", "Nana", "Mark", "🐿", "Øy=1", "2" + "a" * 25, "", None]
    assert [as_text(text) for text in plain] == plain


def dealt(seed, **terms):
    """Whether seat 0 goes first, and the history."""
    create = commands.Create(table=f"t{seed}", game="truffles", seats=2, start="now", **terms)
    local = LocalTable(create, Secret.from_seed(seed))
    is_first = local.table.to_move == 0
    local.submit(commands.Abandon(HOST))
    return is_first, local.history()


def stats_of(histories, *flags):
    return drey("stats", "-", *flags, stdin=b"".join(histories)).stdout


def test_a_server_that_picks_its_secrets_shows_in_the_shuffles():
    tried = [dealt(seed) for seed in range(200)]
    fair = [history for _, history in tried]
    picked = [history for is_first, history in tried if is_first]
    assert "Shuffles: no sign, in 200 tables, of a bias as large as those below" in stats_of(fair)
    assert "pile seats, on top of item 0: 100.0%, where 50.0% is fair" in stats_of(picked)
    assert "Shuffles: too few to tell, in 12 tables" in stats_of(picked[:12])


def test_hosts_who_pick_their_seeds_cannot_make_a_server_look_biased():
    tried = (dealt(seed, seeded=True) for seed in range(80))
    picked = [history for is_first, history in tried if is_first]
    shuffles = json.loads(stats_of([*picked, dealt(99)[1]], "--json"))["shuffles"]
    assert (shuffles["uniform"], shuffles["tables"], shuffles["seeded"]) == (True, 1, len(picked))
    assert f"none to test\n  Left out: {len(picked)} seeded tables" in stats_of(picked)


def test_a_game_counts_once_for_a_level_that_holds_several_of_its_seats():
    create = commands.Create(table="t", game="nuts", seats=4, name="Ann", start="now")
    local = LocalTable(create, Secret.from_seed(1))
    local.submit(commands.Resign(local.holder(0)))
    [level] = json.loads(stats_of([local.history()], "--json"))["levels"]
    assert (level["games"], level["seats_held"], level["wins"]) == (1, 3, 3)
    assert level["interval"] == [0.2065, 1.0]


def test_what_is_not_sound_is_named_and_left_out_and_a_repeat_counts_once(folder):
    saved(folder, (folder / "0.jsonl").read_bytes().replace(b"\n", b"\r\n"), "copy")
    saved(folder, brief("squirrels").history().replace(b"Bo", b"Cy"), "changed")
    run = stats(folder, "--json")
    found = json.loads(run.stdout)
    assert (run.exit_code, found["histories"], found["left_out"], found["repeated"]) == (1, 5, 1, 1)
    assert "changed: version" in run.stderr


def test_nothing_is_lost_or_half_written(folder, tmp_path):
    kept, history = saved(tmp_path, b"kept", "old.csv"), folder / "0.jsonl"
    for arguments, words in (
        ([tmp_path / "absent", "--games", kept], "no sound history"),
        ([folder, "--games", kept, "--moves", kept], "a file each"),
        ([folder, "--games", kept, "--moves", tmp_path / "no/moves.csv"], "cannot write the CSV"),
        (["--games", *sorted(folder.iterdir())], "not written over"),
    ):
        run = stats(*arguments)
        assert (run.exit_code, words in run.stderr) == (2, True)
    assert sorted(tmp_path.iterdir()) == [folder, kept]
    assert (kept.read_bytes(), drey("verify", history).exit_code) == (b"kept", 0)
