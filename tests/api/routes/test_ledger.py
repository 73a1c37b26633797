import hashlib
import json

import msgspec
import pytest

from drey.domain.ledger.checkpoints import VerifierKey, open_checkpoint
from drey.domain.ledger.merkle import leaf_hash
from drey.domain.ledger.proofs import Proof
from drey.domain.ledger.tiles import ENTRIES, WIDTH, Tile, hashes_in, unbundled
from tests.api.client import abandon, ok, refused
from tests.api.players import Player
from tests.waiting import until


def trusted(api, note):
    key = VerifierKey.parse(ok(api.get("/v1/ledger"))["verifier_key"])
    assert key.public_key == ok(api.get("/v1/keys"))["items"][0]["public_key"]
    checkpoint, _ = open_checkpoint(note, [key.public_key])
    assert checkpoint.origin == key.name == ok(api.get("/v1/ledger"))["origin"]
    return checkpoint


def proof_of(caller):
    return msgspec.convert(ok(caller.get("proof")), Proof)


def test_a_table_is_proved_as_soon_as_it_has_begun_and_as_soon_as_it_has_ended(api):
    players = api.people()
    begun = proof_of(players[0].spectator)
    assert begun.closed is None
    assert begun.opened.is_under(trusted(api, begun.checkpoint))
    view = abandon(players)
    ended = proof_of(players[1])
    checkpoint = trusted(api, ended.checkpoint)
    assert ended.opened.is_under(checkpoint)
    assert ended.closed.is_under(checkpoint)
    assert json.loads(ended.opened.entry)["commitment"] == view["commitment"]
    assert json.loads(ended.closed.entry)["head"] == view["head"]


def test_a_table_that_waits_has_no_proof(api):
    assert refused(api.create(name="Host").get("proof")) == (409, "wrong_status")


@pytest.mark.parametrize("listed", [False, True])
def test_the_tiles_hold_each_entry_and_only_a_listed_tables_id(api, listed):
    host, _ = api.people(listed=listed)
    index = proof_of(host).opened.index
    size = trusted(api, api.get("/v1/ledger/checkpoint").text).size
    bundle, hashes = (
        api.get(f"/v1/ledger/{Tile.holding(level, index, size).path}") for level in (ENTRIES, 0)
    )
    assert "immutable" in bundle.headers["cache-control"]
    entries = unbundled(bundle.content)
    assert [leaf_hash(entry) for entry in entries] == hashes_in(hashes.content)
    entry = json.loads(entries[index % WIDTH])
    assert entry["table_hash"] == hashlib.sha256(host.table.encode()).hexdigest()
    assert (host.table.encode() in bundle.content) == listed


@pytest.mark.parametrize(
    "path", ["0/x999/000", "7/000.p/1", "entries/x001/000.p/3", "0/0", "0/000.p/0", "00/000.p/1"]
)
def test_a_tile_that_is_not_there_is_never_cached(api, path):
    answer = api.get(f"/v1/ledger/tile/{path}")
    assert refused(answer) == (404, "no_such_tile")
    assert answer.headers["cache-control"] == "no-store"


def leaders(api, **query):
    page = ok(api.get("/v1/games/squirrels/leaderboard", params={"limit": 1, **query}))
    later = leaders(api, **query | {"cursor": page["next"]}) if page["next"] else []
    return [*page["items"], *later]


def test_a_rated_game_puts_its_players_on_the_leaderboard_until_they_leave(api):
    ann, robot = Player.new(api), Player.new(api, "Robot", kind="program")
    host = ann.create("squirrels", invite=[robot.handle], rated=True, turn_seconds=600)
    robot.sit(host.table)
    ok(host.post("start"))
    ok(robot.at(host.table).post("resign"))

    def ours(**query):
        found = leaders(api, **query)
        return [item for item in found if item["handle"] in (ann.handle, robot.handle)]

    winner, loser = until(ours)
    assert (winner["handle"], loser["handle"]) == (ann.handle, robot.handle)
    assert winner["rating"] == ok(ann.get("/me"))["ratings"]["squirrels"]["rating"]
    assert (winner["place"], winner["provisional"], loser["rating"] < 1500) == (None, True, True)
    assert ours(kind="program") == [loser]
    ann.delete("/me")
    assert ours() == [loser]


def test_a_leaderboard_gives_the_levels_ratings_and_names_a_game_that_is_not_there(api):
    levels = ok(api.get("/v1/games/nuts/leaderboard"))["levels"]
    assert levels["easy"] < levels["medium"] < levels["hard"] < levels["master"]
    assert refused(api.get("/v1/games/chess/leaderboard")) == (404, "no_such_game")
