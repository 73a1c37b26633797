"""The guide to adding a game, run as it is printed, and a server whose games go wrong."""

import json
import shlex
import subprocess

import httpx
import jsonschema_rs

import drey
from tests.cli.test_guides import blocks
from tests.server import DREY, Server
from tests.waiting import PATIENCE, until

GUIDE = "docs/adding-a-game.md"
BRITTLE = """
from drey import Move, Rules


class Game(Move):
    way: str


class Brittle(Rules):
    moves = [Game]

    def setup(self):
        self.turns = 0

    def legal_moves(self, seat):
        return [Game(way) for way in ("raise", "spin", "walk") if way != "spin" or seat == 0]

    def play(self, seat, move):
        self.turns += 1
        while move.way == "spin": pass
        if move.way == "raise" or self.turns == 4:
            raise KeyError("the ace of spades")
"""


def run(folder, line):
    words = [*DREY, *shlex.split(line, comments=True)[1:]]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=3 * PATIENCE)
    assert "Traceback" not in done.stderr
    return done.returncode, done.stdout


def serving(folder, line, **settings):
    flags = shlex.join(shlex.split(line, comments=True)[1:])
    return Server(folder, command=["sh", "-c", f"exec {shlex.join(DREY)} {flags}"], **settings)


def played(client, table):
    for view in client.turns(table):
        client.move(view, view["legal_moves"][0])
    return client.view(table)


def test_the_guide_goes_from_an_empty_file_to_a_served_and_audited_game(tmp_path):
    (tmp_path / "duel.py").write_text(*blocks(GUIDE, "python"))
    check, arena, serve, audit = blocks(GUIDE, "sh")[0].splitlines()
    assert run(tmp_path, check)[1].startswith("Duel holds in 20 games")
    assert run(tmp_path, arena)[0] == 0
    with serving(tmp_path, serve) as server, drey.Client(server.url) as ann:
        ann.register("Ann")
        for game, terms in (("truffles", {"listed": True}), ("duel", {"rated": True})):
            table = ann.create_table(game, 2, bot_level="easy", start="now", **terms)
            view = played(ann, table)
        assert "NOT PROVED: line 1: the rules of 'duel' are from" in str(ann.check(table))
        until(lambda: [*ann.leaderboard("duel")], "a rating")
        assert view["status"] == "finished"
        audit = audit.replace("http://127.0.0.1:8000", server.url)
        for _ in range(2):
            code, said = run(tmp_path, audit.partition("--game")[0])
            assert code == 3, said
            assert "the rules of 'duel' are from 'duel.py'" in said
            assert "1 of 2 public histories" in said
        code, said = run(tmp_path, f"{audit} --json")
        report = json.loads(said)
        assert (code, report["ratings"], report["tables"]["with_bots"]) == (0, 1, 2), said


def test_a_game_that_does_not_load_stops_a_command_with_one_line(tmp_path):
    refusal = serving(tmp_path, "drey serve --game duel.py:Duel").refusal()
    assert refusal == "Error: there is no file duel.py"


def test_a_game_that_fails_or_is_missing_harms_no_other_table(tmp_path):
    (tmp_path / "brittle.py").write_text(BRITTLE)
    server = serving(tmp_path, "drey serve --game brittle.py:Brittle")
    with server, drey.Client(server.url, cut=False, sign=False) as ann:
        tables = [
            ann.create_table(game, 2, name="Ann", bot_level="easy")
            for game in ("brittle", "truffles")
        ]
        brittle, other = (ann.start(table, first_seat=0) for table in tables)
        for way, line in (("raise", 22), ("spin", 20)):
            answer = httpx.post(
                f"{server.url}/v1/tables/{brittle['id']}/moves",
                json={"ply": 0, "move": {"type": "game", "way": way}},
                headers={"Authorization": f"Bearer {ann.seat_tokens[brittle['id']]}"},
                timeout=PATIENCE,
            ).json()
            detail = f"the rules of Brittle failed at brittle.py, line {line}"
            assert (answer["code"], answer["detail"]) == ("game_failed", detail)
        assert ann.view(brittle)["version"] == brittle["version"]

        # The bot gets past the move that fails, until all do.
        for view in ann.turns(brittle):
            ann.move(view, {"type": "game", "way": "walk"})
            if view["ply"]:
                break
        until(lambda: "a bot has no move left to try" in server.output, "the worker's complaint")
        assert "ace of spades" not in server.output
        assert played(ann, other)["status"] == "finished"

        document = httpx.get(f"{server.url}/openapi.json", timeout=PATIENCE).json()
        schema = {"$ref": "#/components/schemas/TableView", "components": document["components"]}
        jsonschema_rs.validate(schema, ann.view(brittle))

    with Server(tmp_path) as plain, drey.Client(plain.url) as bob:
        answer = httpx.get(f"{plain.url}/v1/tables/{brittle['id']}", timeout=PATIENCE)
        assert answer.status_code == 503
        assert "no game 'brittle'" in answer.json()["detail"]
        table = bob.create_table("truffles", 2, name="Bob", bot_level="easy", start="now")
        assert played(bob, table)["status"] == "finished"
