import json
import socket

import pytest

from drey.api.http.decoding import BODY_BYTES, NESTING
from drey.api.http.problems import KINDS
from drey.domain import limits
from drey.domain.refusals import Cause
from tests.api.client import Caller, ok, refused
from tests.api.contract import OPERATIONS
from tests.api.players import Player

JSON = {"Content-Type": "application/json"}
TABLE = {"game": "truffles", "seats": 2, "listed": True}
OAUTH = ("ask_device_code", "ask_access_token")
"""They take forms and refuse in OAuth's words, which `test_signing_in.py` tries."""
POSTS = [n for n, each in OPERATIONS.items() if each["method"] == "POST" and n not in OAUTH]
AT_A_TABLE = [name for name, operation in OPERATIONS.items() if "{id}" in operation["path"]]
WITH_TOKENS = [name for name, operation in OPERATIONS.items() if operation["security"]]
BODIES = {
    "join_table": {"name": "Ada"},
    "make_move": {"ply": 0, "move": {"type": "place_pig", "oak": 0}},
    "send_chat": {"text": "hello"},
    "ask_review": {"seat": 0},
    "answer_puzzle": {"move": {"type": "go_again"}},
    "cut_deal": {"pledge": "0" * 64},
    "claim_seat": {"seat_token": "drey_none"},
    "free_seat": {"seat": 0},
    "create_table": TABLE,
}
PARTS = {"seat": 0, "code": "not_found", "game": "nuts", "handle": "Ann", "token_id": "1"}
PARTS |= {"level": 0, "index": "000", "tournament_id": "a" * 26, "ply": 0, "puzzle_id": "0"}
PARTS |= {"user_code": "BCDF-GHJK"}


@pytest.fixture(scope="module")
def host(api):
    """The host of a table that no test here may change."""
    host = Player.new(api).create()
    before = host.view()
    yield host
    assert host.view() == before


def send(caller, name, **request):
    operation = OPERATIONS[name]
    path = operation["path"].format(id=caller.table, **PARTS)
    request["headers"] = caller.headers | request.get("headers", {})
    if "content" not in request:
        request["json"] = BODIES.get(name)
    return caller.api.request(operation["method"], path, **request)


@pytest.mark.parametrize("name", POSTS)
@pytest.mark.parametrize(
    ("body", "status", "code", "named"),
    [
        (b'{"game": ', 400, "malformed_body", "column 10"),
        (b"[]", 400, "malformed_body", "object"),
        (b"null", 400, "malformed_body", "object"),
        (b"{} {}", 400, "malformed_body", "Extra data"),
        (b'{"name": "\xff"}', 400, "malformed_body", "UTF-8"),
        (b'{"colour": 1}', 400, "unknown_field", "colour"),
        (b'{"name": "\\ud83d"}', 400, "invalid_text", "U+D83D"),
        (b'{"options":' + b"[" * 30_000, 400, "nested_too_deeply", str(NESTING)),
        (b" " * (BODY_BYTES + 1), 413, "body_too_large", str(BODY_BYTES)),
    ],
    ids=lambda value: str(value)[:16],
)
def test_every_post_names_the_fault_of_a_bad_body(host, name, body, status, code, named):
    answer = send(host, name, content=body, headers=JSON)
    assert refused(answer) == (status, code)
    assert named in answer.json()["detail"]


@pytest.mark.parametrize("name", POSTS)
@pytest.mark.parametrize("media_type", ["text/plain", "application/x-www-form-urlencoded", None])
def test_json_under_another_media_type_is_refused(host, name, media_type):
    headers = {"Content-Type": media_type} if media_type else {}
    answer = send(host, name, content=json.dumps(BODIES.get(name, {})), headers=headers)
    assert refused(answer) == (415, "unsupported_media_type")


@pytest.mark.parametrize(
    ("change", "code", "named"),
    [
        ({"game": "chess"}, "unknown_game", "chess"),
        ({"seats": 9}, "invalid_seats", "2 to 4"),
        ({"seats": 10**30}, "invalid_seats", "2 to 4"),
        ({"seats": "2"}, "invalid_field", "$.seats"),
        ({"seats": 2.5}, "invalid_field", "$.seats"),
        ({"seed": 1e300}, "invalid_field", "$.seed"),
        ({"seats": True}, "invalid_field", "$.seats"),
        ({"listed": 1}, "invalid_field", "$.listed"),
        ({"bot_level": "god"}, "invalid_field", "$.bot_level"),
        ({"turn_seconds": 0}, "invalid_field", "$.turn_seconds"),
        ({"turn_seconds": 2**53}, "invalid_field", "$.turn_seconds"),
        ({"seed": 2**53}, "invalid_field", "$.seed"),
        ({"options": {"turbo": True}}, "unknown_option", "turbo"),
        ({"options": {"board": {"moat": 1}}}, "unknown_option", "$.options.board"),
        ({"options": {"expert": "yes"}}, "invalid_options", "$.options.expert"),
        ({"options": {"acorns": [1, 2]}}, "invalid_options", "$.options.acorns"),
        ({"options": {"board": {"clovers": [0]}}}, "invalid_options", "space 0"),
        ({"options": []}, "invalid_options", "$.options"),
        ({"name": ""}, "invalid_text", "`name`"),
        ({"name": "x" * (limits.NAME_LENGTH + 1)}, "invalid_text", str(limits.NAME_LENGTH)),
        ({"name": "a\x1b[2J"}, "invalid_text", "U+001B"),
    ],
    ids=str,
)
def test_bad_terms_are_named_and_make_no_table(api, change, code, named):
    lobby = ok(api.get("/v1/tables"))
    answer = api.post("/v1/tables", json=TABLE | change)
    assert refused(answer) == (400, code)
    assert named in answer.json()["detail"]
    assert ok(api.get("/v1/tables")) == lobby


@pytest.mark.parametrize(
    ("name", "code"), [(b"\\ud83d", "invalid_text"), (b"\xff", "malformed_body")]
)
def test_text_deep_in_the_options_is_held_to_the_same_rules(api, name, code):
    body = b'{"game": "squirrels", "seats": 2, "options": {"food": [{"name": "%b"}]}}' % name
    assert refused(api.post("/v1/tables", content=body, headers=JSON)) == (400, code)


def test_a_whole_number_may_be_written_with_a_point(api):
    view = api.create("nuts", 3.0, options={"goal": 5.0}, turn_seconds=60.0).view()
    assert repr((len(view["seats"]), view["options"]["goal"], view["turn_seconds"])) == "(3, 5, 60)"
    assert api.get(f"/v1/tables/{view['id']}?at=1.0").json()["version"] == 1


def test_a_missing_field_or_body_is_named(api):
    answer = api.post("/v1/tables", json={"game": "truffles"})
    assert refused(answer) == (400, "missing_field")
    assert "`seats`" in answer.json()["detail"]
    assert refused(api.post("/v1/tables")) == (400, "malformed_body")


def test_a_body_of_unannounced_length_is_held_to_the_limit(host):
    chunks = (b" " * 1024 for _ in range(BODY_BYTES // 1024 + 1))
    assert refused(send(host, "send_chat", content=chunks, headers=JSON)) == (413, "body_too_large")


def test_an_announced_large_body_is_refused_before_it_is_sent(api):
    with socket.create_connection((api.base_url.host, api.base_url.port), 60) as line:
        line.sendall(b"POST /v1/tables HTTP/1.1\r\nHost: x\r\nContent-Length: 999999999\r\n\r\n")
        assert line.recv(4096).startswith(b"HTTP/1.1 413")


def test_a_byte_order_mark_a_charset_and_any_case_of_bearer_are_fine(api):
    host = api.create()
    headers = {
        "Content-Type": "Application/JSON; charset=UTF-8",
        "Authorization": f"bEARER {host.token}",
    }
    ok(send(host, "send_chat", content=b'\xef\xbb\xbf{"text": "hello"}', headers=headers))


@pytest.mark.parametrize(
    "text",
    ["Grüße", "松鼠", "سنجاب", "👩‍👩‍👧 🐿️", "e\u0301", " <b>&amp; ", '\\"' + "[{" * 30, "a\u2028b"],
)
def test_names_and_chat_come_back_unchanged(api, text):
    host = api.create(name=text)
    ok(host.post("chat", text=text))
    assert host.view()["seats"][0]["name"] == text
    assert host.events()[-1]["data"] == {"seat": 0, "name": text, "text": text}


@pytest.mark.parametrize("text", ["", "a\nb", "\x00", "\x85", "x" * (limits.CHAT_LENGTH + 1)])
def test_chat_that_is_not_one_line_of_text_is_refused(host, text):
    assert refused(host.post("chat", text=text)) == (400, "invalid_text")


@pytest.mark.parametrize("name", WITH_TOKENS)
def test_a_wrong_token_is_never_taken_for_a_spectator(api, host, name):
    headers = [f"Bearer {host.token}x", host.token, "Bearer", ""]
    # A guest may still hold another table's token.
    if name not in ("create_table", "join_table", "get_puzzle", "answer_puzzle"):
        headers += [f"Bearer {api.create().token}", "Bearer x"]
    for header in headers:
        answer = send(host, name, headers={"Authorization": header})
        assert refused(answer) == (401, "invalid_token")
        assert answer.headers["www-authenticate"].startswith("Bearer ")


@pytest.mark.parametrize("name", [n for n in WITH_TOKENS if {} not in OPERATIONS[n]["security"]])
def test_a_command_needs_a_token(host, name):
    assert refused(send(host.spectator, name)) == (401, "token_required")


@pytest.mark.parametrize("name", AT_A_TABLE)
@pytest.mark.parametrize("table", ["a" * 26, "%00", "%F0%9F%90%BF", "x" * 5000], ids=len)
def test_an_unknown_table_is_not_found(api, host, name, table):
    assert refused(send(Caller(api, table, host.token), name)) == (404, "no_such_table")


@pytest.mark.parametrize("name", OPERATIONS)
def test_a_token_in_the_url_is_refused_and_not_repeated(host, name):
    answer = send(host, name, params={"token": host.token})
    if name in OAUTH:
        assert ok(answer, 400)["error"] == "invalid_request"
    else:
        assert refused(answer) == (400, "invalid_parameter")
    assert host.token not in answer.text


@pytest.mark.parametrize(
    "query",
    [
        *("at=0", "at=-1", "at=1.5", "at=", "at=1&at=1", "after=x", "wait=61", "at=%D9%A1"),
        *("at=null", "at=1e0", "text=null", "head=null", f"head={'0' * 64}%0A", "head=%FF"),
    ],
    ids=lambda query: query[:12],
)
def test_a_bad_parameter_is_named(api, host, query):
    answer = api.get(f"{host.path}?{query}")
    assert refused(answer) == (400, "invalid_parameter")
    assert f"`{query.split('=')[0]}`" in answer.json()["detail"]


def test_a_refused_move_names_its_cause_and_writes_nothing(api):
    first, second = api.people()
    before = first.view()
    move = before["legal_moves"][0]
    assert refused(second.post("moves", ply=0, move=move)) == (409, "not_your_turn")
    assert refused(first.post("moves", ply=1, move=move)) == (409, "stale_ply")
    assert refused(first.post("moves", ply="0", move=move)) == (400, "invalid_field")
    assert refused(first.post("moves", ply=0, move={"type": "fly"})) == (400, "invalid_field")
    assert refused(first.post("moves", ply=0, move=move | {"x": 1})) == (400, "unknown_field")
    illegal = first.post("moves", ply=0, move={"type": "lift_pile", "pile": 1})
    assert refused(illegal) == (409, "illegal_move")
    assert "pig" in illegal.json()["detail"]
    assert first.view() == before


def test_unknown_paths_and_methods_get_problems_too(api):
    assert refused(api.get("/v2/games")) == (404, "not_found")
    assert refused(api.get("/v1/games", headers={"Host": "a b"})) == (400, "malformed_request")
    answer = api.delete("/v1/tables")
    assert refused(answer) == (405, "method_not_allowed")
    for allowed in (answer.headers["allow"], api.options("/v1/tables").headers["allow"]):
        assert {"GET", "POST"} <= set(allowed.split(", "))


def test_a_problem_has_a_type_that_resolves_and_a_title_that_never_varies(api):
    one, other = (api.post("/v1/tables", json=TABLE | {"game": game}).json() for game in "ab")
    assert one["detail"] != other["detail"]
    assert (one["type"], one["title"]) == (other["type"], other["title"])
    assert ok(api.get(one["type"])) == {key: one[key] for key in ("code", "status", "title")}


def test_every_refusal_that_a_caller_can_meet_has_a_problem():
    assert set(Cause) - set(KINDS) == {Cause.NOT_DUE}
