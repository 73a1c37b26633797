import pytest
import redis

from drey.api.settings import ApiSettings
from tests.api.client import Api, new_key, ok, play, refused
from tests.api.players import Player
from tests.server import Server
from tests.waiting import until

pytestmark = pytest.mark.xdist_group("api budget")

BUDGET = 200_000
EMOJI = "🐿" * 1000
NUTS = {"game": "nuts", "seats": 2}


@pytest.fixture(scope="module")
def limited(tmp_path_factory):
    limits = {"rate_limit": 6000, "storage_limit": BUDGET / 1e6, "running_limit": 4}
    folder = tmp_path_factory.mktemp("budget")
    with Server(folder, workers=0, trusted_proxies="127.0.0.1", **limits) as server:
        yield server


def address(server, number):
    return Api(server.url, headers={"X-Forwarded-For": f"192.0.2.{number}"})


def first_refusal(answers):
    return next(answer for answer in answers if not answer.is_success)


def counted_memory(raw):
    memory = raw.info("memory")
    return memory["used_memory"] - memory["mem_not_counted_for_evict"]


def test_chat_under_any_handles_spends_one_budget_and_the_game_goes_on(limited):
    with address(limited, 1) as api, address(limited, 2) as elsewhere:
        ann = Player.new(api)
        seats, recovery = ann.against(Player.new(api)), ok(ann.post("/me/recovery"), 201)
        answer = first_refusal(seats[n % 2].post("chat", text=EMOJI) for n in range(BUDGET // 4000))
        assert refused(answer) == (429, "rate_limited")
        assert "75% of its 0.2 MB" in answer.json()["detail"]
        assert 86_000 < int(answer.headers["retry-after"]) <= 86_400
        assert refused(api.post("/v1/tables", json=NUTS)) == (429, "rate_limited")
        assert refused(api.post("/v1/players", json={"handle": "one-more"}))[0] == 429
        play(seats, 2)
        ok(api.post("/v1/recoveries", json={"code": recovery["code"]}), 201)
        ok(seats[0].through(elsewhere).post("chat", text=EMOJI))

        answer = first_refusal(seats[0].post("return", new_key()) for _ in range(1000))
        assert "95% of its 0.2 MB" in answer.json()["detail"]
        assert ok(seats[0].post("resign"))["ending"] == "resigned"
        assert len(seats[0].get("history").content) < BUDGET


def test_tables_seeks_and_tournaments_of_any_handles_are_one_addresss(limited):
    with address(limited, 3) as api:
        ann, bo, cy = (Player.new(api) for _ in range(3))
        terms = NUTS | {"name": "Cup", "rounds": 1, "turn_seconds": 60, "bots": ["easy"] * 4}
        cup = f"/tournaments/{ok(ann.post('/tournaments', **terms), 201)['id']}"
        ok(ann.post(f"{cup}/start"))
        assert len(ok(ann.get(f"{cup}/tables"))["items"]) == 2
        bo.create(), cy.seek()
        for answer in (api.post("/v1/tables", json=NUTS), ann.post("/seeks", **NUTS)):
            assert refused(answer) == (429, "rate_limited")
            assert "4 tables running" in answer.json()["detail"]


def test_when_memory_runs_short_a_game_goes_on_and_a_new_one_is_refused(limited):
    with address(limited, 4) as api, redis.Redis.from_url(limited.redis_url) as raw:
        seats = api.people()
        raw.setrange("ballast", 20_000_000, "x")  # Sent whole, it would also fill Redis's buffers.
        raw.config_set("maxmemory", int(counted_memory(raw) / 0.86))
        try:
            wrong = NUTS | {"seats": 99}
            until(lambda: api.post("/v1/tables", json=wrong).status_code == 503)
            answer = api.post("/v1/tables", json=NUTS)
            assert refused(answer) == (503, "store_unavailable")
            assert "short of memory" in answer.json()["detail"]
            play(seats, 4)
            ok(seats[0].post("chat", text="still here"))
        finally:
            raw.config_set("maxmemory", 0)
            raw.delete("ballast")
        api.create()


def test_the_defaults_leave_a_club_of_100_at_three_tables_each_room_to_double():
    usual, members, tables = ApiSettings(), 2 * 100, 2 * 300
    assert min(usual.running_limit, usual.table_limit) >= tables
    assert min(usual.player_limit, usual.advice_limit) >= members
    assert usual.stream_limit >= members + tables
