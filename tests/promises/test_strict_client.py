"""Nothing new reaches a client that has not asked for it."""

import jsonschema_rs
import pytest

from drey.domain.catalog import GAMES
from tests.api.client import abandon, ok, play, refused
from tests.promises.strict import StrictApi, as_released
from tests.server import Server
from tests.waiting import until

QUICK = {"nuts": {"goal": 4}, "squirrels": {"shorter_fall": True}}

pytestmark = pytest.mark.xdist_group("strict client")


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("strict")) as server, StrictApi(server.url) as client:
        yield client


def read_back(caller):
    with caller.stream() as events:
        heard = [as_released("Event", event) for event in events]
    assert heard == caller.events()


@pytest.mark.parametrize("game", GAMES)
def test_a_strict_client_plays_a_whole_game(api, game):
    host = api.create(game, 3, name="Ann", listed=True, options=QUICK.get(game, {}), seed=1)
    guest = host.join("Bo")
    ok(guest.post("leave"))
    ok(host.post("start"))
    ok(host.post("chat", text="Good luck"))
    ok(host.post("leave"))
    ok(host.post("return"))
    assert host.play_out()["status"] == "finished"
    read_back(host)
    ok(host.spectator.get(at=5))
    assert host.table in [item["id"] for item in ok(api.get("/v1/tables"))["items"]]
    ok(host.post("rematch"), 201)


def test_a_strict_client_meets_clocks_advice_refusals_and_an_abandoned_table(api):
    ann, bo = players = api.people(hints=True, turn_seconds=600, listed=True)
    assert refused(bo.post("moves", ply=0, move=ann.view()["legal_moves"][0]))[0] == 409
    assert refused(ann.spectator.post("seats", name="Cy"))[0] == 409
    until(lambda: ann.post("hints").status_code == 200, "a hint")
    play(players, 2)
    ok(bo.post("abandon"))
    ok(ann.get())
    assert abandon([ann])["status"] == "abandoned"
    read_back(bo)
    ann.post("review", seat=0)
    ann.get("review/0")
    ok(bo.post("rematch"), 201)
    ok(ann.post("rematch"), 201)
    for path in ("/v1/games", "/v1/keys", "/v1/tables"):
        ok(api.get(path))


@pytest.mark.parametrize("news", [{"colour": "red"}, {"ending": "flooded"}])
def test_the_strict_client_throws_on_a_new_field_or_value(api, news):
    view = as_released("TableView", api.create().view())
    with pytest.raises(jsonschema_rs.ValidationError):
        as_released("TableView", view | news)
