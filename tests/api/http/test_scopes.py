import re

import pytest
from litestar import Litestar, Router, delete, get, post

from drey.api.http.authentication import scope_of
from drey.domain.players.scopes import SCOPES
from tests.api.client import new_key, ok, refused
from tests.api.contract import OPERATIONS
from tests.api.players import Player
from tests.waiting import until

GUARDED = {name: each for name, each in OPERATIONS.items() if each["security"]}
NEEDS = {name: each["security"][0]["token"][0] for name, each in GUARDED.items()}


def holding(player, *scopes, **terms):
    scoped = {"scopes": scopes} if scopes else {}
    issued = ok(player.post("/me/tokens", label="A program", **scoped, **terms), 201)
    return Player(player.api, player.handle, issued["token"])


def tried(player, name):
    """With nothing that could be found, and no body: the token is judged before either."""
    operation = GUARDED[name]
    path = re.sub("{.*?}", "0", operation["path"])
    return player.api.request(operation["method"], path, headers=player.headers)


def test_the_document_names_the_scope_of_each_operation():
    def needing(scope):
        return {name for name, needed in NEEDS.items() if needed == scope}

    assert needing("account") >= {
        *("delete_me", "issue_token", "list_tokens", "revoke_token"),
        *("get_access_request", "approve_access", "deny_access"),
        *("issue_recovery_code", "claim_seat"),
    }
    assert needing("chat") == {"send_chat"}
    assert needing("play") >= {"make_move", "create_table", "seek_table", "resign", "cut_deal"}
    assert {GUARDED[name]["method"] for name in needing("read")} == {"GET"}
    assert all(f"`{NEEDS[name]}`" in each["description"] for name, each in GUARDED.items())


@pytest.mark.parametrize("scope", SCOPES)
def test_a_token_is_let_into_the_operations_of_its_scope_and_no_others(api, scope):
    program = holding(Player.new(api), scope)
    for name in sorted(GUARDED, key=lambda name: name == "delete_me"):
        answer = tried(program, name)
        if NEEDS[name] == scope:
            assert answer.status_code not in (401, 403), name
        else:
            assert refused(answer) == (403, "insufficient_scope"), name
            assert f'scope="{NEEDS[name]}"' in answer.headers["WWW-Authenticate"]


def test_a_token_that_may_only_chat_is_shown_no_hand(api):
    ann = Player.new(api)
    seat, _ = ann.against(Player.new(api), "nuts")
    shown = ok(holding(ann, "chat").at(seat.table).post("chat", text="Hello"))
    assert shown == ok(api.get(f"/v1/tables/{seat.table}"))
    assert shown["state"] != seat.view()["state"]
    shown = ok(holding(ann, "chat", "read").at(seat.table).post("chat", text="Hello"))
    assert shown == seat.view()


def test_an_expired_and_a_revoked_token_are_let_into_nothing(api):
    ann = Player.new(api)
    revoked = holding(ann)
    brief = holding(ann, expires_in=5)  # Long enough for a busy machine to open its stream.
    with brief.stream() as items:
        assert list(items) == []
    [listed] = [each for each in ok(revoked.get("/me/tokens"))["items"] if each["current"]]
    assert ann.delete(f"/me/tokens/{listed['id']}").status_code == 204
    for name in GUARDED:
        assert refused(tried(brief, name)) == (401, "token_expired"), name
        assert refused(tried(revoked, name)) == (401, "token_revoked"), name
    assert len(ok(ann.get("/me/tokens"))["items"]) == 1


def test_a_token_is_listed_with_its_scopes_and_its_end(api, other_api):
    ann = Player.new(api)
    holding(ann, "play", "read", "play", expires_in=3600)
    first, second = until(lambda: ok(ann.through(other_api).get("/me/tokens"))["items"])
    assert (first["scopes"], first["expires_at"]) == ([*SCOPES], None)
    assert second["scopes"] == ["read", "play"]
    assert second["expires_at"] == second["created_at"] + 3_600_000


@pytest.mark.parametrize("terms", [{"scopes": []}, {"scopes": ["all"]}, {"expires_in": 0}])
def test_terms_that_mean_nothing_are_refused(api, terms):
    answer = Player.new(api).post("/me/tokens", label="A program", **terms)
    assert refused(answer) == (400, "invalid_field")


def test_a_retry_cannot_ask_for_other_scopes(api):
    ann, key = Player.new(api), new_key()
    first = ok(ann.post("/me/tokens", key, label="A", scopes=["read"], expires_in=60), 201)
    assert ok(ann.post("/me/tokens", key, label="A", scopes=["read"], expires_in=60), 201) == first
    assert refused(ann.post("/me/tokens", key, label="A")) == (422, "idempotency_key_reused")


@pytest.mark.parametrize(
    ("method", "path", "scope"),
    [
        (get, "/me/diary", "read"),
        (post, "/tables/{id:str}/shake", "play"),
        (post, "/me/handle", "account"),
        (delete, "/me/tables", "account"),
        (post, "/", "account"),
    ],
)
def test_a_new_route_that_names_no_scope_gets_a_safe_one(method, path, scope):
    @method(path)
    async def new() -> None: ...

    app = Litestar([Router("/v1", route_handlers=[new])], openapi_config=None, logging_config=None)
    [handler] = [each for each in app.routes[0].route_handlers if each.fn is new.fn]
    assert scope_of(handler) == scope
