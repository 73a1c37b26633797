import drey
from tests.api.client import abandon, at_once, new_key, ok, play, refused
from tests.api.players import Player


def test_a_seat_claimed_in_play_is_the_players_on_every_device(api):
    guests, ann = api.people(), Player.new(api)
    view = ok(ann.claim(guests[0]))
    assert (view["you"], view["host"], view["host_player"]["handle"]) == (0, True, ann.handle)
    assert (view["seats"][0]["name"], view["seats"][0]["claimed"]) == ("Seat 0", True)
    assert ok(ann.claim(guests[0])) == view == guests[0].view()
    assert ann.feed_until("your_turn", view["id"])[-1]["view"]["legal_moves"]
    ann.comes_to_list([view["id"]], turn="mine")
    play([ann.at(view["id"]), guests[1]], 4)
    ok(guests[1].post("resign"))
    assert ann.feed_until("ended", view["id"])[-1]["result"]["winners"] == [0]
    assert drey.verify(guests[0].get("history").content).verdict == "sound"
    assert ok(ann.get("/me"))["ratings"] == {}


def test_a_finished_game_is_claimed_without_touching_its_history(api, other_api):
    guests, bo = api.people(), Player.new(api)
    table, stale = abandon(guests)["id"], guests[0].get().headers["etag"]
    history = guests[0].get("history").content
    for _ in range(2):
        assert ok(bo.claim(guests[1]))["you"] == 1
    assert bo.through(other_api).at(table).view()["you"] == 1
    assert guests[0].get(headers={"If-None-Match": stale}).status_code == 200
    assert guests[0].get("history").content == history
    bo.comes_to_list([table], status="abandoned")
    assert bo.tables(f"/players/{bo.handle}/tables") == []
    ok(bo.at(table).post("chat", text="Again?"))
    rematch = api.admitted(guests[0].post("rematch")).table
    assert bo.feed_until("rematch_offered", rematch)[-1]["rematch_of"] == table
    assert (
        ok(bo.at(table).post("rematch"), 201)["table"]["seats"][1]["player"]["handle"] == bo.handle
    )


def test_a_guest_who_sits_at_the_rematch_and_then_claims_is_not_seated_twice(api):
    host, bo = api.create(seats=3, name="Ann"), Player.new(api)
    guest = host.join("Bo")
    ok(host.post("abandon"))
    ok(host.post("rematch"), 201)
    rematch = api.admitted(guest.post("rematch")).table
    ok(bo.claim(guest))
    view = ok(bo.at(host.table).post("rematch"), 201)["table"]
    assert (view["you"], view["free_seats"]) == (1, [2])
    assert bo.at(rematch).view()["you"] == 1


def test_a_claimed_seats_guest_token_leads_to_no_rematch(api):
    guests, ann = api.people(), Player.new(api)
    table = abandon(guests)["id"]
    ok(ann.claim(guests[0]))
    assert refused(guests[0].post("rematch")) == (409, "already_claimed")
    assert ok(guests[1].get("rematch"))["table"] is None
    rematch = ok(ann.at(table).post("rematch"), 201)["table"]["id"]
    for answer in (
        guests[0].post("rematch"),
        guests[0].get("rematch"),
        guests[0].delete("rematch"),
    ):
        assert refused(answer) == (409, "already_claimed")
        assert rematch not in answer.text + str(answer.headers)
    assert guests[0].view()["you"] == 0


def test_nor_does_a_guests_token_from_before_a_claimed_rematch_that_was_called_off(api):
    guests, ann = api.people(), Player.new(api)
    abandon(guests)
    again = api.admitted(guests[0].post("rematch"))
    ok(ann.claim(again))
    ok(again.post("abandon"))
    assert refused(guests[0].post("rematch")) == (409, "already_claimed")
    assert ok(ann.at(again.table).post("rematch"), 201)["table"]["you"] == 0


def test_a_host_who_only_watches_can_claim_and_an_invitee_keeps_one_seat(api):
    ann, bo, watching = Player.new(api), Player.new(api), api.create()
    assert ok(ann.claim(watching))["host_name"] == ann.handle
    ann.comes_to_list([watching.table])
    ok(ann.at(watching.table).post("abandon"))
    assert drey.verify(watching.get("history").content).verdict == "sound"
    guest = ann.create(seats=3, invite=[bo.handle]).join("Bo")
    view = ok(bo.claim(guest))
    assert (view["you"], view["free_seats"]) == (2, [1])


def test_a_seat_has_one_claimant_and_a_player_one_seat_before_the_end_and_after(api, other_api):
    for is_over in (False, True):
        guests = api.people()
        if is_over:
            abandon(guests)
        rivals = Player.new(api), Player.new(other_api)
        answers = at_once([lambda each=each, g=guests[0]: each.claim(g) for each in rivals])
        won = [answer.status_code for answer in answers].index(200)
        assert refused(answers[1 - won]) == (409, "already_claimed")
        assert refused(rivals[won].claim(guests[1])) == (409, "already_seated")


def test_a_keyed_claim_is_answered_alike_and_its_key_serves_no_other(api):
    for is_over in (False, True):
        guests, ann, key = api.people(), Player.new(api), new_key()
        if is_over:
            abandon(guests)
        assert ok(ann.claim(guests[0], key)) == ok(ann.claim(guests[0], key))
        assert refused(ann.claim(guests[1], key)) == (422, "idempotency_key_reused")


def test_only_a_seats_own_live_token_claims_it_and_no_refusal_blames_the_players(api):
    ann, host = Player.new(api), api.create(name="Host")
    left = host.join("Bo")
    ok(left.post("leave"))
    for token in (left.token, api.create().token, ann.token, ""):
        answer = ann.post(f"/tables/{host.table}/claim", seat_token=token)
        assert refused(answer) == (403, "invalid_seat_token")
    assert refused(host.post("claim", seat_token=host.token)) == (401, "invalid_token")
    assert ann.at(host.table).view()["host"] is False
