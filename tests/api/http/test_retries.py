from functools import partial

import pytest

from tests.api.client import abandon, at_once, new_key, ok, play, refused
from tests.api.contract import OPERATIONS

TABLE = {"game": "truffles", "seats": 3, "name": "Ada"}


def test_a_repeated_move_changes_nothing_and_any_other_stale_one_is_refused(api):
    first, second = api.people()
    view = first.view()
    ok(second.post("chat", text="chat makes no move stale"))
    after = ok(first.move(view))
    assert ok(first.move(view)) == after
    assert refused(first.move(view, choice=1)) == (409, "stale_ply")
    assert refused(second.move(view)) == (409, "stale_ply")
    assert first.view() == after


def test_every_post_takes_a_key_and_states_its_expiry():
    needing_none = ("make_moves", "approve_access", "ask_device_code", "ask_access_token")
    for name, operation in OPERATIONS.items():
        if operation["method"] == "POST" and name not in needing_none:
            (key,) = (p for p in operation["parameters"] if p["name"] == "Idempotency-Key")
            assert "24 hours" in key["description"]


def test_every_keyed_command_gets_its_first_answer_from_any_process_ever_after(api, other_api):
    sent = []

    def once(path, headers, body=None):
        request = {"url": path, "headers": headers | new_key(), "json": body}
        answer = api.post(**request)
        assert answer.is_success, answer.text
        sent.append((request, answer))
        return answer

    host = api.admitted(once("/v1/tables", {}, TABLE | {"seats": 2}))
    leaver = api.admitted(once(f"{host.path}/seats", {}, {"name": "Leaver"}))
    once(f"{host.path}/leave", leaver.headers)
    guest = api.admitted(once(f"{host.path}/seats", {}, {"name": "Guest"}))
    view = once(f"{host.path}/start", host.headers, {"first_seat": 0}).json()
    once(f"{host.path}/chat", guest.headers, {"text": "hello"})
    once(f"{host.path}/return", guest.headers)  # Has nothing to do, and must not when repeated.
    once(f"{host.path}/leave", guest.headers)
    once(f"{host.path}/return", guest.headers)
    once(f"{host.path}/moves", host.headers, {"ply": 0, "move": view["legal_moves"][0]})
    for player in (host, guest):
        once(f"{host.path}/abandon", player.headers)
    for player in (host, guest):
        once(f"{host.path}/rematch", player.headers)
    last = host.view()
    for request, first in sent:
        again = other_api.post(**request)
        assert (again.status_code, again.json()) == (first.status_code, first.json()), request
    assert host.view() == last


def test_a_key_is_the_same_quoted_or_bare(api):
    host = api.create()
    for key in ("k-1", '"k-1"'):
        assert ok(host.post("chat", {"Idempotency-Key": key}, text="once"))["version"] == 2


def test_a_key_with_another_request_is_422(api):
    key = new_key()
    host = api.admitted(api.post("/v1/tables", json=TABLE, headers=key))
    ok(host.spectator.post("seats", key, name="Bo"), 201)
    before = ok(host.post("chat", key, text="one"))
    for answer in (
        api.post("/v1/tables", json=TABLE | {"seats": 2}, headers=key),
        host.spectator.post("seats", key, name="Cy"),
        host.post("chat", key, text="two"),
        host.post("abandon", key),
    ):
        assert refused(answer) == (422, "idempotency_key_reused")
        assert host.token not in answer.text
    assert host.view() == before


def test_a_refused_call_does_not_use_up_its_key(api):
    host, key = api.create(), new_key()
    assert refused(host.post("chat", key, text="")) == (400, "invalid_text")
    ok(host.post("chat", key, text="mended"))


def test_one_key_never_hands_a_caller_the_answer_of_another(api):
    players, key = api.people("nuts"), {"Idempotency-Key": "1"}
    assert [ok(player.post("chat", key, text="hi"))["you"] for player in players] == [0, 1]
    abandon(players)
    tokens = {ok(player.post("rematch", key), 201)["token"] for player in players}
    assert len(tokens) == 2


@pytest.mark.parametrize(
    "key", ["1", "x" * 21, f'"{"x" * 20}"', "x" * 256, "a b" * 9, '"' + "x" * 30]
)
def test_with_no_token_a_guessable_or_malformed_key_is_refused(api, key):
    headers = {"Idempotency-Key": key}
    for answer in (
        api.post("/v1/tables", json=TABLE, headers=headers),
        api.create().spectator.post("seats", headers, name="Bo"),
    ):
        assert refused(answer) == (400, "invalid_idempotency_key")


def test_simultaneous_calls_with_one_key_have_one_effect(api, other_api):
    key, both = new_key(), [api, other_api] * 5
    made = at_once([partial(one.post, "/v1/tables", json=TABLE, headers=key) for one in both])
    assert len({answer.text for answer in made}) == 1
    host = api.admitted(made[0])
    joins = at_once([partial(host.through(one).post, "seats", key, name="Bo") for one in both])
    assert len({ok(answer, 201)["token"] for answer in joins}) == 1
    assert [seat["name"] for seat in host.view()["seats"]] == ["Ada", "Bo", None]


def test_of_simultaneous_moves_one_wins_and_the_rest_are_told(api, other_api):
    players = api.people()
    for _ in range(5):
        while len((view := players[players[0].view()["to_move"]].view())["legal_moves"]) < 2:
            play(players, 1)
        mover, apis = players[view["you"]], (api, other_api)
        choices = range(len(view["legal_moves"]))
        answers = at_once([partial(mover.through(apis[n % 2]).move, view, n) for n in choices])
        (winner,) = (n for n in choices if answers[n].status_code == 200)
        assert {refused(answers[n]) for n in choices if n != winner} == {(409, "stale_ply")}
        made = [e["data"] for e in mover.events(after=view["version"]) if e["type"] == "move_made"]
        assert [data["move"] for data in made] == [view["legal_moves"][winner]]


def test_twenty_joins_racing_over_two_processes_for_the_last_seat_have_one_winner(api, other_api):
    host = api.create(name="Host")
    racers = [host.spectator.through(one) for one in [api, other_api] * 10]
    answers = at_once([partial(r.post, "seats", name=f"No. {n}") for n, r in enumerate(racers)])
    (winner,) = (n for n, answer in enumerate(answers) if answer.status_code == 201)
    assert {refused(answer) for answer in answers if answer.is_error} == {(409, "table_full")}
    assert api.admitted(answers[winner]).view()["seats"][1]["name"] == f"No. {winner}"
