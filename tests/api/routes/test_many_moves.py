import pytest

from drey.api.bodies.moves import MOST_MOVES
from tests.api.client import Api, ok, refused
from tests.api.players import Player
from tests.server import Server


def first_move(seat, **changed):
    view = seat.view()
    return {"table": seat.table, "ply": view["ply"], "move": view["legal_moves"][0], **changed}


def outcomes(player, *moves):
    items = ok(player.post("/me/moves", moves=moves))["items"]
    return [item["version"] if item["status"] == 200 else item["problem"]["code"] for item in items]


def test_each_move_stands_or_falls_alone_and_is_safe_to_repeat(api, other_api):
    ann, bob = Player.new(api), Player.new(api, "Bob")
    good, stale, malformed, other = (ann.against(bob)[0] for _ in range(4))
    theirs, strangers = bob.against(ann)[0], api.people()[0]
    moves = [
        first_move(stale, ply=7),
        first_move(good),
        first_move(malformed, move={"type": "fly"}),
        first_move(theirs),
        first_move(strangers),
        first_move(other, table="nowhere"),
        first_move(other),
    ]
    before = [each.view()["head"] for each in (stale, malformed, theirs, strangers)]
    for player in (ann, ann.through(other_api)):
        assert outcomes(player, *moves) == [
            *("stale_ply", good.view()["version"], "invalid_field", "not_your_turn"),
            *("not_seated", "no_such_table", other.view()["version"]),
        ]
    assert good.view()["ply"] == other.view()["ply"] == 1
    assert [each.view()["head"] for each in (stale, malformed, theirs, strangers)] == before


def test_moves_at_one_table_are_made_in_their_order(api):
    ann, bob = Player.new(api), Player.new(api, "Bob")
    rehearsal, real = (ann.against(bob, "nuts", seed=1)[0] for _ in range(2))
    moves = []
    for _ in range(2):
        moves.append(first_move(rehearsal, table=real.table))
        ok(rehearsal.move())
    versions = outcomes(ann, *moves)
    assert versions[-1] == real.view()["version"] == rehearsal.view()["version"]


def test_too_many_moves_or_a_guests_token_are_refused_whole(api):
    ann = Player.new(api)
    seat = ann.against(Player.new(api))[0]
    too_many = [first_move(seat)] * (MOST_MOVES + 1)
    answer = ann.post("/me/moves", moves=too_many)
    assert refused(answer) == (400, "invalid_field")
    assert answer.json()["detail"].endswith(f"length <= {MOST_MOVES} at `$.moves`")
    assert seat.view()["ply"] == 0
    guest = Player(api, "", api.people()[0].token)
    assert refused(guest.post("/me/moves", moves=[])) == (401, "invalid_token")
    assert outcomes(ann) == []


@pytest.mark.parametrize(
    ("fault", "code", "path"),
    [
        ({"ply": -1}, "invalid_field", "$.moves[1].ply"),
        ({"ply": 0, "signature": "zz"}, "invalid_field", "$.moves[1].signature"),
        ({"ply": 0, "play": 0}, "unknown_field", "$.moves[1]"),
        ({}, "missing_field", "$.moves[1]"),
    ],
)
def test_a_malformed_body_is_refused_at_the_move_and_field_that_are_at_fault(
    api, fault, code, path
):
    sound = {"table": "nowhere", "move": {"type": "allow"}}
    answer = Player.new(api).post("/me/moves", moves=[sound | {"ply": 0}, sound | fault])
    assert refused(answer) == (400, code)
    assert f" at `{path}`" in answer.json()["detail"]


def test_each_move_counts_against_the_rate_limit(tmp_path):
    with Server(tmp_path, rate_limit=20, workers=0) as server, Api(server.url) as api:
        ann = Player.new(api)
        move = first_move(ann.against(Player.new(api))[0])
        answer = ann.post("/me/moves", moves=[move] * 4)
        assert answer.headers["RateLimit"].startswith('"requests";r=10;')
        assert answer.headers["RateLimit-Policy"] == '"requests";q=20;w=60'
        assert outcomes(ann, *[move] * 12)[9:] == [
            ok(answer)["items"][0]["version"],
            *["rate_limited"] * 2,
        ]
