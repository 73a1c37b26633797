"""Every game can be played by its words alone."""

import random
from importlib.resources import files

import pytest

from drey.domain.catalog import GAMES
from drey.domain.record.facts import TABLE_FACTS
from drey.domain.refusals import Refusal
from drey.domain.words.narrator import Narrator
from tests.conformance.invariants import attempt
from tests.conformance.setups import every_game, random_play, setups_of


def check_text(local, viewer):
    view = Narrator(local.table, viewer).view()
    text = view.text
    assert 0 < max(map(len, text.board.splitlines())) <= 60
    assert text.prompt.endswith((".", "?"))
    assert len(set(text.moves)) == len(view.legal_moves)
    assert bool(text.lesson) == bool(view.legal_moves)
    assert "UNSET" not in f"{text.board} {text.moves}"
    for barred in text.barred:
        with pytest.raises(Refusal) as refused:
            attempt(local, viewer, barred.move)
        assert barred.why.lower() == f"{refused.value.detail}.".lower()


@every_game
def test_every_fact_and_state_can_be_put_in_words_for_every_viewer(game):
    for setup in (setups_of(game)[0], setups_of(game)[-2]):
        local = setup.start("words")
        for table in random_play(local, random.Random("words")):
            if table.ply < 300 or table.is_over:
                check_text(local, None)
                check_text(local, table.to_move)
        facts = [event.data for event in local.events]
        assert {type(fact) for fact in facts} <= {*TABLE_FACTS, *GAMES[game].fact_types}
        for viewer in (None, 0):
            narrator = Narrator(local.table, viewer)
            for fact in facts + [event.data for event in local.seen_by(viewer)]:
                sentence = narrator.sentence(fact)
                assert sentence.endswith((".", "!"))
                assert "UNSET" not in sentence


@every_game
def test_the_rules_are_written_out_under_the_games_name(game):
    rules = files(f"drey.domain.games.{game}").joinpath("rules.md").read_text("utf-8")
    assert rules.startswith(f"# {GAMES[game].name}\n")
