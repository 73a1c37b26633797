import json

import pytest

from drey.api.http.problems import KINDS
from drey.domain.catalog import GAMES
from drey.domain.record.facts import TABLE_FACTS
from tests.api.client import events_in
from tests.api.contract import COMMITTED, DOCUMENT, OPERATIONS, conforming, validator

COMPONENTS = DOCUMENT["components"]
SCHEMAS = COMPONENTS["schemas"]


def objects_in(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from objects_in(item)


def tags_of(union):
    members = SCHEMAS[union].get("oneOf") or SCHEMAS[union]["anyOf"]
    fields = [SCHEMAS[member["$ref"].rpartition("/")[2]]["properties"] for member in members]
    return {(each.get("type") or each["game"])["const"] for each in fields if "from" not in each}


def test_the_committed_document_is_the_served_one(api):
    renew = "run: python -m drey.api.document > openapi/openapi.json"
    same = api.get("/openapi.json").content == COMMITTED.read_bytes()
    assert same, renew


def test_every_reference_resolves_and_every_component_is_used():
    used = {node["$ref"] for node in objects_in(DOCUMENT) if "$ref" in node}
    kinds = ("schemas", "headers", "examples")
    assert used == {f"#/components/{kind}/{name}" for kind in kinds for name in COMPONENTS[kind]}


def test_no_object_is_free_form():
    objects = [node for node in objects_in(SCHEMAS) if node.get("type") == "object"]
    assert objects
    assert [node for node in objects if not {"properties", "additionalProperties"} & {*node}] == []


def test_answers_may_grow_and_requests_are_strict():
    for name in ("NutsView", "SeatView", "MoveMadeEvent", "Problem", "NutsOptions"):
        assert "additionalProperties" not in SCHEMAS[name]
    for name in ("NutsCreateTable", "PartialNutsOptions", "MakeMove", "LiftPile"):
        assert SCHEMAS[name]["additionalProperties"] is False
    assert (
        "Answers may gain fields, values of an `enum` and types" in DOCUMENT["info"]["description"]
    )


def test_every_union_of_objects_is_discriminated():
    unions = [node for node in objects_in(SCHEMAS) if "oneOf" in node]
    assert len(unions) > len(GAMES)
    # Practice names no game. Its `from` tells it from the other members, which forbid that.
    unions.remove(SCHEMAS["CreateTable"])
    for union in unions:
        field, mapping = union["discriminator"]["propertyName"], union["discriminator"]["mapping"]
        assert [member["$ref"] for member in union["oneOf"]] == list(mapping.values())
        for tag, target in mapping.items():
            member = SCHEMAS[target.rpartition("/")[2]]
            assert member["properties"][field]["const"] == tag
            assert field in member["required"]


def test_every_game_move_and_event_is_there():
    games = GAMES.values()
    assert tags_of("TableView") == tags_of("CreateTable") == set(GAMES)
    moves = {move.__struct_config__.tag for game in games for move in game.move_types}
    assert tags_of("Move") == tags_of("SeenMove") == moves
    facts = [*TABLE_FACTS, *(fact for game in games for fact in game.fact_types)]
    assert tags_of("Event") == {fact.kind for fact in facts}


@pytest.mark.parametrize(
    "change",
    [
        {"colour": "red"},
        {"seats": 5},
        {"options": {"goal": 3}},
        {"options": {"acorns": [1, 2, 3]}},
        {"options": {"acorns": [1, 2, 3, 4, 5, 13]}},
        {"name": "a\tb"},
    ],
    ids=str,
)
def test_closed_objects_lengths_and_limits_on_items_survive(change):
    body = conforming("CreateTable", {"game": "truffles", "seats": 2, "options": {"expert": True}})
    assert not validator("#/components/schemas/CreateTable").is_valid(body | change)


@pytest.mark.parametrize("name", COMPONENTS["examples"])
def test_every_example_fits_its_schema(name):
    shape, value = name.partition(".")[0], COMPONENTS["examples"][name]["value"]
    if shape == "event-stream":
        assert list(events_in(value.splitlines()))
    elif shape == "jsonl":
        assert json.loads(value.splitlines()[-1])["type"] == "table_ended"
    else:
        conforming(shape, value)


def test_links_lead_from_creating_a_table_to_every_call_at_one():
    reached = ["create_table"]
    for name in reached:
        for response in OPERATIONS[name]["responses"].values():
            for link in response.get("links", {}).values():
                target = OPERATIONS[link["operationId"]]
                assert set(link["parameters"]) <= {p["name"] for p in target["parameters"]}
                reached += [target["operationId"]] * (target["operationId"] not in reached)
    assert set(reached[1:]) == {
        name for name, op in OPERATIONS.items() if "/tables/{id}" in op["path"]
    }


def test_every_problem_is_documented_where_it_can_happen():
    codes = {code for node in objects_in(OPERATIONS) for code in node.get("x-codes", ())}
    before_any_route = {"method_not_allowed", "target_too_long", "headers_too_large"}
    assert set(KINDS) - codes == before_any_route
