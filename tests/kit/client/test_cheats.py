"""Each cheat of a dishonest server, against the client and against the real `drey bot`."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest

import drey
from tests.api.client import Api
from tests.api.players import Player
from tests.cli.programs import Program
from tests.dishonest import CHEATS, Dishonest
from tests.dishonest.cheats import Forging, Honest
from tests.kit.client.playing import greedy, solo
from tests.waiting import until

pytestmark = pytest.mark.xdist_group("client")

CAUGHT_BY = {
    "late_secret": "FAILED.*receipt",
    "swapped_entropy": "FAILED.*other entropy",
    "changed_options": "FAILED.*receipt",
    "changed_seats": "FAILED.*receipt",
    "confederate_last": "FAILED.*receipt",
    "confederate_silent": "NOT PROVED.*spoiled, by seat 1",
    "dropped_pledge": "NOT PROVED.*no pledge",
    "dropped_reveal": "NOT PROVED.*spoiled, by seat 0",
    "dropped_table": "NOT PROVED.*may have dealt again",
    "abandoned_table": "NOT PROVED.*may have dealt again",
    "shrunk_ledger": "FAILED.*has shrunk",
    "forked_ledger": "FAILED.*no longer begins with",
}
DEALS_AGAIN = ("dropped_table", "abandoned_table")


def played(client):
    """It resigns at once, since it is the deal that is on trial."""
    table = solo(client)
    with suppress(drey.Problem):
        client.resign(table)
    return client.check(table)


def cheated_client(server, cheat):
    warnings = []
    with Dishonest(server) as front, drey.Client(front.url, warn=warnings.append) as client:
        for _ in range(2 * cheat.endswith("ledger")):
            assert played(client).deal == "proved"
        front.cheat = cheat
        if cheat in DEALS_AGAIN:
            with suppress(drey.Problem):
                client.create_table("nuts", 2, name="Me", start="now")
        checked = played(client)
        assert front.cheated
        if cheat in DEALS_AGAIN:
            # The loss may have been noticed only during that game, and then tells against one more.
            assert any(played(client).deal == "proved" for _ in range(2))
        return checked, warnings


def test_no_cheat_gets_a_proved_deal_past_the_client(server):
    assert CAUGHT_BY.keys() == CHEATS.keys()
    with ThreadPoolExecutor(len(CHEATS)) as pool:  # Some wait for a step of the cut to run out.
        trials = {cheat: pool.submit(cheated_client, server, cheat) for cheat in CHEATS}
    for cheat, trial in trials.items():
        checked, warnings = trial.result()
        assert checked.deal == "unproved", cheat
        assert re.search(CAUGHT_BY[cheat], str(checked)), cheat
        assert str(checked) in warnings


@pytest.mark.parametrize("cheat", DEALS_AGAIN)
def test_once_a_loss_is_noticed_it_tells_against_one_deal_only(front, cheat):
    front.cheat, warnings = cheat, []
    with drey.Client(front.url, warn=warnings.append) as client:
        with suppress(drey.Problem):
            client.create_table("nuts", 2, name="Me", start="now")
        until(lambda: warnings, "the lost table's check")
        assert [played(client).deal for _ in range(2)] == ["unproved", "proved"]


@pytest.mark.parametrize("cheat", ["late_secret", "swapped_entropy", "confederate_last"])
def test_only_the_kept_receipt_gives_a_careful_cheat_away(server, cheat):
    checked, _ = cheated_client(server, cheat)
    history = checked.evidence / "history.jsonl"
    assert drey.verify(history).verdict == "sound"
    assert drey.verify(history, receipts=checked.evidence / "receipt.json").fault.kind == "receipt"


def test_no_cheat_gets_a_proved_deal_past_drey_bot(server, front, tmp_path):
    def verdict_after(count):
        pattern = r"Table (\S+): (the history is sound.*|THE CHECK.*)"
        return until(lambda: re.findall(pattern, running.output)[count:])[0]

    with Api(server.url) as api:
        robot, host = Player.new(api, "Robot", kind="program"), Player.new(api)
        verdicts = 0

        def game():
            """Its host invites the bot, and seats the confederate of a cheat that has one."""
            nonlocal verdicts
            has_confederate = "confederate" in (front.cheat or "")
            terms = {"name": None, "seats": 2 + has_confederate}
            table = host.create("nuts", invite=[robot.handle], **terms)
            running.awaited(f"{table.table}: accepted")
            if has_confederate:
                front.conduct.join(table.table)
            table.post("start")
            named, verdict = verdict_after(verdicts)
            verdicts += 1
            assert named == table.table
            return verdict

        (tmp_path / "bots.py").write_text("def give_up(turn): raise ValueError")
        flags = "bots.py:give_up", "--on-error", "resign"
        with Program(tmp_path, robot, *flags, url=front.url) as running:
            assert "the deal is proved" in game()
            for cheat in CHEATS:
                front.cheat, before = cheat, len(front.cheated)
                verdict = game()
                if cheat in DEALS_AGAIN:
                    assert "the deal is proved" not in verdict
                    verdict = game()
                assert len(front.cheated) == before + 1
                assert "the deal is proved" not in verdict, cheat
                if cheat not in DEALS_AGAIN:
                    assert re.search(CAUGHT_BY[cheat], verdict), verdict
                front.cheat = None
                if cheat in ("confederate_last", *DEALS_AGAIN):
                    # A lost table tells against one more deal, and no further.
                    assert any("the deal is proved" in game() for _ in range(2))


class FalseHand(Honest):
    def answer(self, call):
        answer = super().answer(call)
        if call.path.endswith("/moves"):
            return httpx.Response(200, json=answer.json() | {"state": {}})
        return answer


class OtherMove(Forging):
    def answer(self, call):
        if call.path.endswith("/moves"):
            others = [m for m in self.view(call).json()["legal_moves"] if m != call.body["move"]]
            call = call._replace(body=call.body | {"move": (others or [call.body["move"]])[0]})
        return super().answer(call)


class FalseEvent(Honest):
    def answer(self, call):
        answer = super().answer(call)
        if call.path.endswith("/events"):
            page = answer.json()
            page["items"][0]["at"] += 1
            return httpx.Response(200, json=page)
        return answer


class OtherKey(Honest):
    def answer(self, call):
        if call.path == "/v1/keys":
            return httpx.Response(200, content=json.dumps({"items": [{"public_key": "ab" * 32}]}))
        return super().answer(call)


@pytest.mark.parametrize(
    ("cheat", "words"),
    [
        (FalseHand, "the `state` that the server showed"),
        (OtherMove, "took a move at ply"),
        (FalseEvent, "not what this history shows"),
        (OtherKey, "when it was first met"),
        (Forging, "lacks the key that it was taken with"),
    ],
)
def test_the_history_is_held_to_all_that_the_client_saw_and_did(front, cheat, words):
    front.cheat = cheat
    with drey.Client(front.url) as client:
        table = client.create_table("truffles", 2, name="Me", start="now", bot_level="easy")
        for view, _ in zip(client.turns(table), range(3), strict=False):
            client.move(view, greedy(client.turn(view)))
        client.resign(table)
        checked = client.check(table)
    assert (checked.verdict, checked.deal, words in checked.reason) == ("failed", "unproved", True)
