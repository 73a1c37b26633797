import pytest

from drey.domain.record.facts import Identity
from drey.domain.record.secret import Secret
from drey.domain.table import commands
from drey.domain.table.local import LocalTable
from drey.domain.words.lines import folded
from drey.domain.words.names import seat_names
from drey.domain.words.narrator import names_at


def test_plain_names_bots_and_free_seats_go_by_what_they_are():
    given = ["Ann", "Bot 1", None, "Åke 🐿️"]
    assert seat_names(given, bots=[1]) == ["Ann", "Bot 1", "The 3rd seat", "Åke 🐿️"]


def test_no_bot_is_number_0():
    assert seat_names(["Bot 0", "Ann", "Bot 2"], bots=[0, 2]) == ["Bot 1", "Ann", "Bot 3"]


@pytest.mark.parametrize("blank", [" ", "\u00a0\u2003", "\u200b", "\u3164", "\u2800", "\u0301"])
def test_a_name_that_shows_nothing_still_gives_a_sentence_its_subject(blank):
    assert seat_names(["Ann", blank], bots=[]) == ["Ann", "Nameless (2nd seat)"]


@pytest.mark.parametrize("twin", ["Ann", "Ann ", " ann", "A\u200bnn", "\u0410nn", "\uff21nn"])
def test_names_that_look_alike_are_told_apart_by_seat(twin):
    first, second = seat_names(["Ann", twin], bots=[])
    assert first == "Ann (1st seat)"
    assert second.endswith("nn (2nd seat)")


@pytest.mark.parametrize("name", ["Bot 1", "bot 1 ", "B0t 1", "You", "The host", "Ann (2nd seat)"])
def test_nobody_can_pass_for_a_bot_the_reader_or_another_seat(name):
    assert seat_names([name, "Bot 1"], bots=[1]) == [f"{name.strip()} (1st seat)", "Bot 1"]


def test_a_line_of_wide_characters_is_folded_by_its_width():
    lines = folded("栗" * 40)
    assert "".join(lines).replace(" ", "") == "栗" * 40
    assert max(len(line) + line.count("栗") for line in lines) <= 60


def test_a_player_under_another_name_is_shown_with_their_handle():
    local = LocalTable(commands.Create(table="t", game="nuts", seats=3), Secret.from_seed(1))
    local.submit(commands.Join("Ann", player=Identity("Eve", "person")))
    local.submit(commands.Join("bo", player=Identity("Bo", "person")))
    local.submit(commands.Join("Cy (@Cy)"))
    assert names_at(local.table) == ["Ann (@Eve)", "bo", "Cy (@Cy) (3rd seat)"]
