"""Every typed thing that a game sends out or takes in."""

import random
from collections import Counter

import msgspec
import pytest

from drey.domain.catalog import GAMES
from drey.domain.record.codec import union_of
from drey.domain.record.events import Event
from drey.domain.record.facts import TABLE_FACTS, MoveMade
from drey.domain.shapes import Fact, Move, OpenMove, PublicFact
from drey.domain.table.filter import seen_by
from tests.conformance.setups import every_game, moves_of, random_play, setups_of


def tag_of(move_type):
    return move_type.__struct_config__.tag


def repeated(names):
    return [name for name, count in Counter(names).items() if count > 1]


@every_game
def test_event_types_and_move_tags_are_unique_within_a_game(game):
    assert repeated(fact.kind for fact in (*TABLE_FACTS, *GAMES[game].fact_types)) == []
    assert repeated(map(tag_of, GAMES[game].move_types)) == []


@every_game
def test_every_fact_and_move_says_who_may_see_it(game):
    for fact in (*TABLE_FACTS, *GAMES[game].fact_types):
        assert fact.seen_by is not Fact.seen_by, fact
    for move in GAMES[game].move_types:
        assert move.seen is not Move.seen, move


def plain_sight_types(game):
    rules = GAMES[game]
    every = (*TABLE_FACTS, *rules.fact_types, *rules.move_types)
    return [each for each in every if issubclass(each, PublicFact | OpenMove)]


@every_game
def test_a_field_added_to_any_fact_or_move_in_plain_sight_starts_out_hidden(game):
    for old in plain_sight_types(game):
        grown = msgspec.defstruct("Grown", [("novelty", str, "ace")], bases=(old,), frozen=True)
        made = grown(**dict.fromkeys(old.__struct_fields__, 0))
        fact = made if isinstance(made, Fact) else MoveMade(0, 0, made, "human")
        assert b'"ace"' in msgspec.json.encode(fact)
        for viewer in (1, None):
            seen = seen_by(viewer, Event(1, 0, "any", fact, "", ""))
            assert b'"ace"' not in msgspec.json.encode(seen), old


@every_game
def test_what_is_shown_exists_and_what_is_not_may_be_left_out(game):
    for each in plain_sight_types(game):
        required = {field.name for field in msgspec.structs.fields(each) if field.required}
        assert required <= set(each.shown.split()) <= set(each.__struct_fields__), each


def test_the_filter_denies_what_has_no_projection():
    class Unthought(Fact, frozen=True):
        card: str

    class Hasty(Move, frozen=True):
        card: str

    for fact in (Unthought("ace"), MoveMade(0, 0, Hasty("ace"), "human")):
        with pytest.raises(NotImplementedError, match="does not say who may see it"):
            seen_by(0, Event(1, 0, "any", fact, "", ""))


@every_game
def test_a_move_survives_json_and_its_code(game):
    rules = setups_of(game)[-1].start(0).table.game
    for move in moves_of(game):
        assert (
            msgspec.json.decode(msgspec.json.encode(move), type=union_of(rules.move_types)) == move
        )
    local = setups_of(game)[-1].start(0)
    for table in random_play(local, random.Random(0)):
        for code in table.position.legal_moves():
            assert rules.code_of(rules.move_of(code)) == code


@every_game
def test_a_seen_move_keeps_its_tag_and_its_mover_sees_all_of_it(game):
    seen_types = GAMES[game].seen_move_types
    assert sorted(map(tag_of, seen_types)) == sorted(map(tag_of, GAMES[game].move_types))
    for move in moves_of(game):
        own, others = move.seen(own=True), move.seen(own=False)
        assert {type(own), type(others)} <= set(seen_types)
        assert msgspec.to_builtins(own) == msgspec.to_builtins(move)
        assert msgspec.to_builtins(others).items() <= msgspec.to_builtins(move).items()
