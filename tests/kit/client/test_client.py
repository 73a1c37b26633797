"""`drey.Client` and `drey.AsyncClient` with an honest server, over lines good and bad."""

import asyncio
import inspect
import json
import re
import secrets
import subprocess
import sys
import time
from functools import partial
from itertools import islice

import httpx
import pytest

import drey
from drey.domain.catalog import GAMES
from tests.dishonest.calls import problem
from tests.dishonest.cheats import Honest
from tests.kit.client.playing import SHORT, greedy, player, solo
from tests.source import ROOT
from tests.waiting import until

pytestmark = pytest.mark.xdist_group("client")


@pytest.mark.parametrize("game", GAMES)
def test_a_guest_plays_a_signed_game_whose_deal_is_proved(server, game, tmp_path):
    terms = SHORT if game == "nuts" else {"bot_level": "easy"}
    with drey.Client(server.url, folder=tmp_path, warn=pytest.fail) as client:
        table = client.create_table(game, 2, name="Me", start="now", **terms)
        assert table["state"] is not None
        checked = client.play(table, greedy)
        history, receipt = client.history(table), client.receipt(table)
        assert checked.result == client.view(table)["result"]
    assert (checked.verdict, checked.deal, checked.seat) == ("sound", "proved", 0)
    assert checked.report.table.signed[0].acts == 1
    assert checked.report.ledger.closed
    [file] = tmp_path.glob(f"servers/*/receipts/{table['id']}-0.json")
    assert json.loads(file.read_text()) == receipt
    assert drey.verify(history, receipts=file).cut.proved_for == [0]


def test_a_host_who_gave_up_their_seat_does_not_hold_the_game_to_it(server, tmp_path):
    with (
        drey.Client(server.url, folder=tmp_path / "host", warn=pytest.fail) as host,
        drey.Client(server.url, folder=tmp_path / "guest", warn=pytest.fail) as guest,
    ):
        table = host.create_table("truffles", 2, name="Host")
        host.leave(table)
        guest.join(table, name="Guest")
        host.start(table)
        guest.resign(table)
        checked = host.check(table)
    assert (checked.verdict, checked.seat) == ("sound", None)


def test_the_async_client_takes_a_coroutine_for_a_bot(server):
    async def bot(turn):
        return greedy(turn)

    async def play():
        async with drey.AsyncClient(server.url) as client:
            await client.register(f"P{secrets.token_hex(6)}")
            return await client.play(await solo(client), bot)

    assert asyncio.run(play()).deal == "proved"


def test_both_clients_have_the_same_calls_and_arguments():
    def calls(kind):
        names = {name for name in dir(kind) if name[0] != "_"} - {"close", "aclose", "trouble"}
        functions = {name: getattr(kind, name) for name in (*names, "__init__")}
        return {
            name: [(each.name, each.default) for each in inspect.signature(f).parameters.values()]
            for name, f in functions.items()
            if callable(f)
        }

    assert calls(drey.Client) == calls(drey.AsyncClient)


def test_importing_the_clients_loads_nothing_of_the_server():
    program = "import sys, drey; drey.Client, drey.AsyncClient; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert "drey.kit.client.seats" in loaded
    server = r"drey\.(api|store|services|workers|cli)|redis|rq|litestar|uvicorn"
    assert not [name for name in loaded.split() if re.match(rf"({server})\b", name)]


def test_the_other_calls_do_what_they_say(server):
    with player(server.url, text=True) as ann, player(server.url) as bo:
        handle = bo.me()["handle"]
        assert {game["id"] for game in ann.games()} == set(GAMES)
        assert ann.rules("nuts").startswith("# ")
        assert ann.player(handle)["handle"] == handle
        spare = ann.issue_token("spare")
        ann.revoke_token(spare["id"])
        assert spare["id"] not in [each["id"] for each in ann.tokens()]

        table = ann.create_table("nuts", 3, invite=[handle], listed=True, hints=True, **SHORT)
        assert table["text"]["prompt"]
        assert ann.gathering(table)["held"] == [1]
        assert table["id"] in [each["id"] for each in bo.lobby(game="nuts", status="waiting")]
        assert "invited" not in bo.decline(table)["seats"][1]
        bo.join(table)
        assert ann.unseat(table, 1)["seats"][1]["name"] is None
        bo.join(table)
        assert ann.start(table, first_seat=0)["legal_moves"]
        assert ann.hints(table)
        assert bo.call_clock(table, 600)["deadline"]
        assert bo.abandon(table)["seats"][1]["wants_to_abandon"]
        assert not bo.play_on(table)["seats"][1]["wants_to_abandon"]
        assert bo.leave(table)["seats"][1]["away"]
        assert not bo.take_back(table)["seats"][1]["away"]
        bo.chat(table, "Viel Glück")
        until(lambda: [view["id"] for view in ann.my_tables(turn="mine")] == [table["id"]])
        bo.resign(table)
        ann.resign(table)
        assert list(bo.stream(table)) == bo.events(table)
        assert bo.view(table, at=1, seat=0)["version"] == 1
        assert "moves" in ann.review(table, 0)
        assert bo.rematch_offer(table) is None
        assert ann.rematch(table)["id"] == bo.rematch_offer(table, wait=5)["id"]
        assert [ann.check(table).deal, bo.check(table).deal] == ["proved"] * 2
        assert ann.proof(table)["verifier_key"] == ann.ledger()["verifier_key"]
        assert ann.checkpoint().startswith(ann.request("get", "/ledger")["origin"])
        assert ann.server_keys()[0]["public_key"] == ann.check(table).report.table.public_key
        assert table["id"] in [each["id"] for each in ann.player_tables(handle)]
        assert all("rating" in each for each in ann.leaderboard("nuts"))

        cup = ann.create_tournament("Cup", "nuts", 2, rounds=1, turn_seconds=60)
        assert bo.enter(cup)["standings"]
        assert not bo.withdraw(cup)["standings"]
        assert ann.call_off(cup)["called_off"]
        assert not list(ann.tournament_tables(cup))
        bo.delete_me()
        with pytest.raises(drey.Problem) as refusal:
            ann.player(handle)
        assert (refusal.value.status, refusal.value.code) == (404, "no_such_player")


def test_a_guest_takes_a_handle_and_their_game_and_its_proof_come_with_them(server, tmp_path):
    with drey.Client(server.url, warn=pytest.fail) as client:
        early, late = (
            client.start(client.create_table("nuts", 2, name="Me", **SHORT), first_seat=0)
            for _ in range(2)
        )
        token = client.register(handle := f"P{secrets.token_hex(6)}")
        assert client.claim(early)["seats"][0]["player"]["handle"] == handle
        assert client.play(early, greedy).deal == "proved"
        assert client.rematch(early)["host_player"]["handle"] == handle
        with drey.Client(server.url, token, folder=tmp_path) as phone:
            client.resign(late)
            assert phone.claim(late, client.seat_tokens[late["id"]])["you"] == 0
            assert phone.check(late).verdict == "sound"
        assert client.check(late).deal == "proved"
        client.chat(late, "Good game")
        assert [line["text"] for line in client.chat_after_the_end(late)] == ["Good game"]
        practice = client.practise(early, 0, 0)
        assert practice["practice"]
        assert client.play(practice, greedy).verdict == "sound"


def test_access_is_asked_for_refused_and_recovered(server):
    with player(server.url) as ann, drey.Client(server.url) as program:
        code = program.ask_code("A program", scopes=["read"])
        assert ann.access_request(code["user_code"])["scopes"] == ["read"]
        ann.deny(code["user_code"])
        with pytest.raises(drey.Problem, match="said no"):
            program.sign_in(code)
        ann.approve((code := program.ask_code("A program"))["user_code"])
        assert program.sign_in(code) == program.token
        program.withdraw_seek(program.seek("squirrels", 5))
        assert ann.recovery()["created_at"] is None
        program.recover(ann.issue_recovery_code())
        assert len(program.tokens()) == 3


class LostAnswers(Honest):
    """Each POST is carried out, and its first answer is a proxy's bare error."""

    def __init__(self, front):
        super().__init__(front)
        self.sent = []

    def answer(self, call):
        answer = self.forward(call)
        if call.method == "POST" and call not in self.sent:
            self.sent.append(call)
            return httpx.Response(502)
        return answer


def test_a_call_whose_answer_is_lost_is_sent_again_and_done_once(front):
    front.cheat, said = LostAnswers, []
    with player(front.url, warn=said.append) as client:
        table = client.create_table("nuts", 2, name="Me", **SHORT)
        client.chat(table, "once")  # A bot that begins may end so short a game at once.
        assert client.play(client.start(table), greedy).deal == "proved"
        assert [event["type"] for event in client.events(table)].count("chat_sent") == 1
        assert len(list(client.my_tables())) == 1
    assert said[:2] == ["Waiting for the server: Bad Gateway", "The server is back."]


def test_it_waits_as_the_rate_limit_asks_and_refuses_to_wait_for_an_hour(front):
    times = []
    answers = [
        (429, {"Retry-After": "1"}),
        (200, {"RateLimit": '"requests";r=0;t=1'}),
        (429, {"Retry-After": "3600"}),
    ]

    class Limiting(Honest):
        def answer(self, call):
            times.append(time.monotonic())
            status, headers = answers.pop(0)
            return httpx.Response(status, headers=headers, json={"items": [], "detail": "wait"})

    front.cheat = Limiting
    with drey.Client(front.url) as client:
        assert client.games() == []
        with pytest.raises(drey.Problem, match="wait"):
            client.games()
    assert min(times[1] - times[0], times[2] - times[1]) >= 1


def test_once_half_of_the_rate_limit_is_spent_its_calls_are_spread_out(front):
    times = []

    class Limiting(Honest):
        def answer(self, call):
            times.append(time.monotonic())
            headers = {"RateLimit": '"requests";r=1;t=1', "RateLimit-Policy": '"requests";q=9;w=60'}
            return httpx.Response(200, headers=headers, json={"items": []})

    front.cheat = Limiting
    with drey.Client(front.url) as client:
        assert [client.games() for _ in range(3)] == [[]] * 3
    assert times[2] - times[0] >= 1


def test_a_guest_is_refused_a_second_seat_and_a_game_with_no_seat(server):
    with drey.Client(server.url) as host, drey.Client(server.url) as guest:
        table = host.create_table("nuts", 3, name="Ann")
        with pytest.raises(ValueError, match="has a seat"):
            host.join(table, name="Bo")
        assert host.view(table)["you"] == 0
        with pytest.raises(ValueError, match="no seat"):
            guest.play(table, greedy)
        host.unseat(table, guest.join(table, name="Bo")["you"])
        assert guest.join(table, name="Bo")["you"] == 1


def test_a_call_that_takes_a_view_says_so_of_a_feeds_item_or_an_id(server):
    with player(server.url) as client:
        table = client.create_table("truffles", 2, bot_level="easy", start="now")
        item = next(item for item in client.feed() if item["type"] == "your_turn")
        move = item["view"]["legal_moves"][0]
        for call in (client.turn, client.wait, client.can_act, partial(client.move, move=move)):
            for wrong in (item, table["id"]):
                with pytest.raises(ValueError, match="takes a view"):
                    call(wrong)
        assert client.move(item["view"], move) > item["view"]["version"]


def test_a_client_in_a_second_event_loop_says_why_it_cannot_work_there(server):
    client = drey.AsyncClient(server.url)
    with asyncio.Runner() as first:
        games = first.run(client.games())
        with pytest.raises(RuntimeError, match="loop of its first call"):
            asyncio.run(client.games())
        assert first.run(client.games()) == games
        first.run(client.aclose())


def test_a_feed_that_is_taken_up_amid_what_waits_misses_none_of_it(server):
    with player(server.url) as ann, player(server.url) as bo:

        def invite():
            return ann.create_table("nuts", 2, name=None, invite=[bo.me()["handle"]])["id"]

        invited = {invite() for _ in range(3)}
        until(lambda: len(list(bo.my_tables())) == 3)
        first, _, last = islice(bo.feed(), 3)
        assert {bo.view(item)["id"] for item in islice(bo.feed(first["cursor"]), 3)} == invited
        later = invite()
        assert next(bo.feed(last["cursor"]))["table_id"] == later


def test_a_feed_misses_and_repeats_nothing_across_a_restart(server):
    with player(server.url) as ann, player(server.url) as bo:

        def invite():
            return ann.create_table("nuts", 2, name=None, invite=[bo.me()["handle"]])["id"]

        invited = [invite()]
        until(lambda: list(bo.my_tables()))
        feed = bo.feed()
        heard = [next(feed)]
        invited.append(invite())
        heard.append(next(feed))
        server.stop()
        server.start()
        invited += [invite(), invite()]
        heard += islice(feed, 2)
    assert [(item["type"], item["table_id"]) for item in heard] == [("invited", t) for t in invited]


def test_after_an_expired_cursor_the_feed_tells_what_waits_and_what_has_ended(front):
    class Expiring(Honest):
        def answer(self, call):
            if "after=old" in call.target:
                return problem(409, "cursor_expired", "that is too old")
            return self.forward(call)

    front.cheat = Expiring
    with player(front.url) as client, drey.Client(front.url, client.token) as other:
        ended = client.create_table("nuts", 2)
        other.abandon(ended)
        waiting = client.start(client.create_table("nuts", 2), first_seat=0)
        until(
            lambda: list(other.my_tables(turn="mine")) and list(other.my_tables(status="abandoned"))
        )
        heard = [(item["type"], item["table_id"]) for item in islice(client.feed("old"), 1)]
        assert heard == [("your_turn", waiting["id"])]


def test_a_client_that_dies_in_mid_cut_is_replaced_and_nothing_is_spoiled(front):
    for dies_at in ("pledge", "entropy"):

        class Fatal(Honest):
            step = dies_at

            def answer(self, call):
                if self.step not in (call.body or {}):
                    return self.forward(call)
                if self.step == "pledge":
                    self.forward(call)
                self.begins_at(call.table)
                return httpx.Response(502)

        async def die():
            async with drey.AsyncClient(front.url) as client:
                sitting = asyncio.create_task(solo(client))
                await asyncio.to_thread(until, lambda: front.cheated)
                sitting.cancel()
                return client.seat_tokens

        front.cheat, front.cheated = Fatal, []
        [(table, token)] = asyncio.run(die()).items()
        front.cheat = None
        with drey.Client(front.url, token) as client:
            assert client.play(table, greedy).deal == "proved"


def test_a_second_device_makes_no_false_accusation(server, tmp_path):
    with (
        player(server.url, sign=False) as first,
        drey.Client(server.url, first.token, folder=tmp_path) as second,
    ):
        table = first.create_table("nuts", 2, **SHORT)
        second.start(table, first_seat=0)
        first.resign(table)
        both = first.check(table), second.check(table)
    assert [each.verdict for each in both] == ["sound"] * 2
    assert sorted(each.deal for each in both) == ["proved", "unproved"]


def test_a_table_that_its_player_abandons_tells_against_no_other(server):
    with drey.Client(server.url, warn=pytest.fail) as client:
        # To the usual goal, which a bot that begins cannot reach in one turn.
        left_open, other = (client.create_table("nuts", 2, name="Me", start="now") for _ in "12")
        client.abandon(other)
        assert client.play(solo(client), greedy).deal == "proved"
        with pytest.raises(drey.Problem, match=r"over|playing"):
            client.check(left_open)


def test_a_seeded_table_repeats(server):
    with drey.Client(server.url) as client:
        tables = [client.create_table("nuts", 2, name="Me", seed=7) for _ in range(2)]
        first, second = (client.start(table, first_seat=0)["state"] for table in tables)
    assert first == second


def test_the_guides_python_is_run_as_it_is_printed(server):
    for page in ("README.md", "docs/client.md"):
        blocks = re.findall("```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
        program = "".join(blocks).replace("http://127.0.0.1:8000", server.url)
        assert "the deal is proved" in subprocess.check_output(
            [sys.executable, "-c", program], text=True
        )
