"""`examples/bridge.py`, with its members typing at it, across a restart of the server."""

import re
import subprocess
import sys
import threading
from collections import defaultdict

import pytest

from drey.api.settings import ApiSettings
from tests.api.client import Api, ok, open_streams
from tests.api.players import Player
from tests.server import Server
from tests.source import ROOT
from tests.waiting import PATIENCE, until

SCRIPT = ROOT / "examples" / "bridge.py"
SEATS = 3
NOT_AN_EVENT = re.compile("It is your move|Your game|The seats at your")


class Chat:
    """Each member takes their first choice, for as long as they have moves left to make."""

    def __init__(self, bridge):
        self.lines = defaultdict(list)
        self.turns = {}
        self.offered = 0
        self._bridge = bridge
        threading.Thread(target=self._listen, daemon=True).start()

    def say(self, *words):
        print(*words, file=self._bridge.stdin, flush=True)

    def play_a_move_at_each(self, tables):
        until(lambda: self.turns.keys() == {*tables}, "a turn at every table", 3 * PATIENCE)
        for table in tables:
            self.say(*self.turns.pop(table))

    def _listen(self):
        for line in self._bridge.stdout:
            member, subject, text = line.rstrip("\n").split(" ", 2)
            if number := re.search(r" \[(\d+)\] ", text):
                self.offered += 1
                self.turns[subject] = member, number[1]
            elif not NOT_AN_EVENT.match(text):
                self.lines[member, subject].append(text)


def test_it_has_under_forty_lines():
    assert len(SCRIPT.read_text("utf-8").splitlines()) < 40


@pytest.mark.parametrize("count", [3, pytest.param(100, marks=pytest.mark.slow)])
def test_members_at_three_tables_each_miss_and_repeat_nothing_across_a_restart(tmp_path, count):
    with Server(tmp_path, rate_limit=ApiSettings().rate_limit) as server, Api(server.url) as api:
        members = [Player.new(api) for _ in range(count)]
        command = [sys.executable, SCRIPT, server.url]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, **pipes) as bridge:
            try:
                run_the_club(server, members, Chat(bridge))
            finally:
                bridge.kill()


def run_the_club(server, members, chat):
    for member in members:
        chat.say(member.handle)
    for member in members:
        [asked] = until(lambda member=member: chat.lines[member.handle, "Approve"], "a code")
        ok(member.post("/me/approvals", user_code=asked.split()[0]))
    until(lambda: open_streams(members[0].api) == len(members), "every member to be followed")

    seated = {}
    for first, host in enumerate(members):
        rivals = [members[(first + n) % len(members)] for n in range(1, SEATS)]
        table = host.create("nuts", SEATS, start="when_full").table
        for rival in rivals:
            rival.sit(table)
        seated[table] = [host, *rivals]

    def everybody_chats_and_moves(words):
        for table, (host, *_) in seated.items():
            chat.say(host.handle, table, words)
        chat.play_a_move_at_each(seated)

    everybody_chats_and_moves("Good luck")
    everybody_chats_and_moves("Just in time")
    server.kill()
    server.start()
    everybody_chats_and_moves("Back again")
    until(lambda: len(chat.turns) == len(seated), "the last turns", 3 * PATIENCE)

    for table, players in seated.items():
        until(lambda at=table, host=players[0]: chats_at(host.at(at)) == 3, "all the chat")
        for member in players:
            told = [event["text"] for event in member.at(table).events(text=True) if event["text"]]
            heard = chat.lines[member.handle, table]
            until(lambda heard=heard, told=told: len(heard) >= len(told), "every event")
            assert heard == told
        assert players[0].at(table).view()["ply"] == 3
    assert chat.offered == 4 * len(seated)
    assert not [subject for _, subject in chat.lines if subject == "Sorry:"]


def chats_at(seat):
    return [event["type"] for event in seat.events()].count("chat_sent")
