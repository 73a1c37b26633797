from drey.domain.players.decide import TOKENS
from tests.api.client import new_key, ok, refused
from tests.api.players import Player

WRONG = 403, "invalid_recovery_code"


def code_of(player, headers=None):
    return ok(player.post("/me/recovery", headers), 201)["code"]


def recover(api, code, headers=None):
    return api.post("/v1/recoveries", json={"code": code}, headers=headers)


def test_a_code_brings_back_a_handle_whose_last_token_is_gone_however_it_is_typed(api):
    ann = Player.new(api, "A_nn")
    assert ok(ann.get("/me/recovery")) == {"created_at": None}
    code = code_of(ann)
    assert ok(ann.get("/me/recovery"))["created_at"]
    ann.delete(f"/me/tokens/{ok(ann.get('/me/tokens'))['items'][0]['id']}")
    assert refused(ann.get("/me")) == (401, "token_revoked")
    handle, secret = code.split(".")
    by_hand = secret.replace("-", " ").replace("0", "O").replace("1", "l")
    for typed in (code, f"\ufeff {code.upper()}\r\n", f"{handle} . {by_hand}"):
        found = ok(recover(api, typed), 201)
        assert found["player"]["handle"] == ann.handle
        assert ok(Player(api, ann.handle, found["token"]).get("/me/tokens"))


def test_a_token_that_the_server_never_knew_is_not_called_revoked(api):
    for handle in ("nobody-here", Player.new(api).handle.lower()):
        stranger = Player(api, handle, f"drey_{handle}.from-another-data-folder")
        assert refused(stranger.get("/me")) == (401, "invalid_token")


def test_a_new_code_or_a_closed_account_ends_the_old_one_and_repeats_change_nothing(api, server):
    ann, key = Player.new(api), new_key()
    old = code_of(ann, key)
    new = code_of(ann)
    assert code_of(ann, key) == old != new
    others = f"{Player.new(api).handle}.{new.split('.')[1]}"
    for wrong in (old, others, new[:-1], "", "é." + "é" * 24, "x" * 100 + "." + "x" * 24):
        assert refused(recover(api, wrong)) == WRONG
    assert ok(recover(api, new, key), 201) == ok(recover(api, new, key), 201)
    assert len(ok(ann.get("/me/tokens"))["items"]) == 2
    ann.delete("/me")
    assert refused(recover(api, new)) == WRONG
    assert new.split(".")[1] not in server.output


def test_lost_tokens_do_not_keep_their_player_out_and_a_narrow_token_gets_no_code(api):
    ann = Player.new(api)
    code, terms = code_of(ann), {"label": "Bridge", "scopes": ["read", "play", "chat"]}
    tokens = [ok(ann.post("/me/tokens", **terms), 201)["token"] for _ in range(TOKENS - 1)]
    bridge = Player(api, ann.handle, tokens[0])
    assert refused(bridge.post("/me/recovery")) == (403, "insufficient_scope")
    back = Player(api, ann.handle, ok(recover(api, code), 201)["token"])
    assert len(ok(back.get("/me/tokens"))["items"]) == TOKENS
    assert refused(ann.get("/me")) == (401, "token_revoked")
