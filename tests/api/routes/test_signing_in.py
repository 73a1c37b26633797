from types import SimpleNamespace

import pytest
import redis
import requests
from authlib.integrations.requests_client import OAuth2Session, OAuthError
from authlib.oauth2.rfc8414 import AuthorizationServerMetadata, get_well_known_url

import drey
from drey.api.bodies.oauth import DEVICE_GRANT
from drey.api.http.rate_limits import CODE_GUESSES
from drey.kit.client import directory
from drey.services.device_grant import CODE_SECONDS
from drey.store.redis import keys
from tests.api.client import Api, at_once, ok, refused
from tests.api.players import Player
from tests.server import Server
from tests.waiting import until


def asked(api, **form):
    return ok(api.post("/v1/oauth/device", data={"client_id": "Club bridge", **form}))


def fetched(api, codes, **form):
    form = {"grant_type": DEVICE_GRANT, "device_code": codes["device_code"], **form}
    return api.post("/v1/oauth/token", data=form)


def error_of(answer):
    assert answer.headers["content-type"] == "application/json"
    return ok(answer, 400)["error"]


def test_a_stock_library_signs_in_from_the_metadata_alone(api, server, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "*")
    ann = Player.new(api)
    metadata = requests.get(get_well_known_url(server.url, external=True), timeout=60).json()
    assert AuthorizationServerMetadata(metadata).issuer == server.url
    with OAuth2Session("Stock", scope="read chat") as stock:
        form = {"client_id": stock.client_id, "scope": stock.scope}
        url = metadata["device_authorization_endpoint"]
        codes = stock.post(url, data=form, withhold_token=True).json()
        grant = {"grant_type": DEVICE_GRANT, "device_code": codes["device_code"]}
        with pytest.raises(OAuthError, match="authorization_pending"):
            stock.fetch_token(metadata["token_endpoint"], **grant)
        ok(ann.post("/me/approvals", user_code=codes["user_code"]))
        assert stock.fetch_token(metadata["token_endpoint"], **grant)["scope"] == "read chat"
        assert stock.get(f"{server.url}/v1/me").json()["handle"] == ann.handle
        assert stock.delete(f"{server.url}/v1/me").status_code == 403


def test_a_program_that_polls_too_fast_is_told_to_slow_down_until_it_is_answered(api, other_api):
    ann, codes = Player.new(api), asked(api)
    assert error_of(fetched(api, codes)) == "authorization_pending"
    until(lambda: error_of(fetched(other_api, codes)) == "slow_down")
    assert error_of(fetched(api, asked(api))) == "authorization_pending"
    ok(ann.post("/me/approvals", user_code=codes["user_code"]))
    assert (granted := fetched(api, codes)).status_code == 200
    assert (granted.headers["cache-control"], granted.headers["pragma"]) == ("no-store", "no-cache")


def test_the_player_sees_who_asks_for_what_and_can_revoke_it(api, other_api):
    ann, codes = Player.new(api), asked(api, client_id="1234", unknown="passed over")
    typed = f" {codes['user_code'].lower().replace('-', ' ')}"
    shown = ok(ann.get(f"/me/approvals/{typed}"))
    assert (shown["client_id"], shown["scopes"]) == ("1234", ["read", "play", "chat"])
    for _ in range(2):
        assert ok(ann.post("/me/approvals", user_code=typed)) == shown
    program = Player(api, ann.handle, ok(fetched(other_api, codes))["access_token"])
    ok(program.get("/me"))
    listed = ok(ann.through(other_api).get("/me/tokens"))["items"][-1]
    assert (listed["client_id"], listed["scopes"]) == ("1234", shown["scopes"])
    assert listed["expires_at"] == listed["created_at"] + 1000 * shown["token_expires_in"]
    ann.delete(f"/me/tokens/{listed['id']}")
    assert refused(program.get("/me")) == (401, "token_revoked")


def test_a_code_is_answered_by_one_player_and_gives_its_token_once(api, other_api):
    players, codes = [Player.new(each) for each in (api, other_api) * 2], asked(api)
    answers = at_once(
        [lambda p=p: p.post("/me/approvals", user_code=codes["user_code"]) for p in players]
    )
    assert sorted(answer.status_code for answer in answers) == [200, 404, 404, 404]
    assert error_of(fetched(api, codes, client_id="Another")) == "invalid_grant"
    answers = at_once([lambda a=a: fetched(a, codes) for a in (api, other_api) * 3])
    assert sorted(answer.status_code for answer in answers) == [200] + [400] * 5
    assert error_of(fetched(api, codes)) == "invalid_grant"


def test_a_code_that_is_denied_or_whose_approver_is_revoked_gives_nothing(api):
    ann, denied, orphaned = Player.new(api), asked(api), asked(api)
    assert ann.delete(f"/me/approvals/{denied['user_code']}").status_code == 204
    again = ann.post("/me/approvals", user_code=denied["user_code"])
    assert refused(again) == (404, "no_such_code")
    ok(ann.post("/me/approvals", user_code=orphaned["user_code"]))
    ann.delete(f"/me/tokens/{ok(ann.get('/me/tokens'))['items'][0]['id']}")
    assert error_of(fetched(api, denied)) == error_of(fetched(api, orphaned)) == "access_denied"


def test_a_code_expires_and_redis_holds_nothing_that_fetches_its_token(api, server):
    ann, codes = Player.new(api), asked(api)
    ok(ann.post("/me/approvals", user_code=codes["user_code"]))
    with redis.Redis.from_url(server.redis_url) as stored:
        key = keys.sign_in(codes["user_code"])
        assert 0 < stored.ttl(key) <= CODE_SECONDS == codes["expires_in"]
        assert codes["device_code"].encode() not in stored.get(key)
        stored.pexpireat(key, 1)
    assert error_of(fetched(api, codes)) == "expired_token"
    assert refused(ann.get(f"/me/approvals/{codes['user_code']}")) == (404, "no_such_code")


def test_a_player_with_no_room_for_a_token_is_told_so_on_approving(api):
    ann, code = Player.new(api), asked(api)["user_code"]
    while ann.post("/me/tokens", label="Spare").is_success:
        pass
    assert refused(ann.post("/me/approvals", user_code=code)) == (409, "player_limit")


@pytest.mark.parametrize(
    ("route", "body", "error"),
    [
        ("device", b"client_id=A&scope=read+account", "invalid_scope"),
        ("device", b"scope=read", "invalid_request"),
        ("device", b"", "invalid_request"),
        ("device", b"client_id=A&client_id=B", "invalid_request"),
        ("device", b"client_id=A%1B[2J", "invalid_request"),
        ("device", b"client_id=" + b"A" * 65, "invalid_request"),
        ("token", b"grant_type=password&username=a", "unsupported_grant_type"),
        ("token", b"grant_type=" + DEVICE_GRANT.encode(), "invalid_request"),
        ("token", b"device_code=guess&grant_type=" + DEVICE_GRANT.encode(), "expired_token"),
    ],
)
def test_a_bad_form_is_refused_in_oauths_words(api, route, body, error):
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    assert error_of(api.post(f"/v1/oauth/{route}", content=body, headers=headers)) == error


def test_json_is_refused_by_naming_the_form(api):
    answer = api.post("/v1/oauth/device", json={"client_id": "A"})
    assert "x-www-form-urlencoded" in ok(answer, 400)["error_description"]


def test_addresses_are_those_by_which_the_caller_came(api):
    proxied = {"Host": "club.example", "X-Forwarded-Proto": "https", "X-Forwarded-Prefix": "/drey/"}
    metadata = ok(api.get("/.well-known/oauth-authorization-server", headers=proxied))
    AuthorizationServerMetadata(metadata).validate()
    assert metadata["token_endpoint"] == "https://club.example/drey/v1/oauth/token"
    codes = ok(api.post("/v1/oauth/device", data={"client_id": "A"}, headers=proxied))
    assert codes["verification_uri"] == "https://club.example/drey/#/approve"


def test_guesses_are_counted_together_whoever_makes_them(server, tmp_path):
    shared = {"redis_url": server.redis_url, "key_file": server.key_file, "workers": 0}
    with Server(tmp_path, rate_limit=6000, **shared) as limited, Api(limited.url) as api:
        players, code = [Player.new(api), Player.new(api)], asked(api)["user_code"]
        for nth in range(CODE_GUESSES.quota(None)):
            assert players[nth % 2].get("/me/approvals/AAAA-AAAA").status_code == 404
        assert refused(players[0].post("/me/approvals", user_code=code)) == (429, "rate_limited")


def test_the_client_waits_five_seconds_longer_when_it_is_told_to_slow_down(
    api, server, monkeypatch
):
    ann, pauses = Player.new(api), []

    async def sleep(seconds):
        pauses.append(seconds)
        if seconds > code["interval"]:
            ok(ann.post("/me/approvals", user_code=code["user_code"]))

    monkeypatch.setattr(directory, "asyncio", SimpleNamespace(sleep=sleep))
    with drey.Client(server.url) as client:
        code = client.ask_code("Hasty")
        assert client.sign_in(code) == client.token
    assert (pauses[0], pauses[-1]) == (code["interval"], code["interval"] + 5)
