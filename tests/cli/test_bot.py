"""`drey bot`, as its user runs it."""

import re
import signal
import stat

import pytest
from click.testing import CliRunner

from drey.cli.main import main
from tests.api.client import Api, ok
from tests.api.players import Player
from tests.cli.programs import Program, recorded
from tests.server import Server, free_port
from tests.waiting import PATIENCE, until

pytestmark = pytest.mark.xdist_group("drey bot")

BOTS = """
import pathlib, threading

def first(turn):
    assert [event["version"] for event in turn.events] == [*range(1, turn.view["version"] + 1)]
    assert turn.imagine(0).legal_moves() == turn.legal_moves
    if pathlib.Path("hang " + turn.view["id"]).exists():
        print("hanging", flush=True)
        threading.Event().wait()
    move = turn.imagine(turn.view["ply"]).bot_move("greedy")
    turn.view.clear()
    return move

def wrong(turn):
    return "\\x1b[2J"

def once_stuck(turn):
    if pathlib.Path("hang").exists():
        pathlib.Path("hang").unlink()
        threading.Event().wait()
    return turn.imagine(0).bot_move("greedy")

def stuck(turn):
    threading.Event().wait()

def raising(turn):
    return 1 / 0
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="module")
def api(server):
    with Api(server.url) as client:
        yield client


@pytest.fixture
def ann(api):
    return Player.new(api)


@pytest.fixture
def robot(api):
    return Player.new(api, "Robot", kind="program")


@pytest.fixture
def program(tmp_path, robot):
    (tmp_path / "bots.py").write_text(BOTS)
    return lambda *arguments: Program(tmp_path, robot, *arguments)


def challenge(host, robot, game="nuts", **terms):
    """The program is to play one of the server's bots, and to move first."""
    terms = {"name": None, "options": {"goal": 2} if game == "nuts" else {}} | terms
    return host.create(game, invite=[robot.handle], **terms)


def start(table):
    table.wait_for(lambda view: view["seats"][0]["name"])
    ok(table.post("start", first_seat=0))
    return table


def ended(table):
    return table.wait_for(lambda view: view["ending"])


def test_it_takes_what_fits_its_flags_cuts_and_signs(program, ann, robot, api, tmp_path):
    early = challenge(ann, robot)
    flags = "--game", "Nuts", "--seats", 2, "--min-turn-seconds", 30, "--unrated", "--games", 2
    with program("bots.py:first", *flags, "--from", ann.handle.upper()) as running:
        unfit = {
            "--game": challenge(ann, robot, "truffles"),
            "--seats": challenge(ann, robot, seats=3),
            "--min-turn-seconds": challenge(ann, robot, turn_seconds=29),
            "is rated": challenge(ann, robot, rated=True, options={}),
            "--from": challenge(Player.new(api), robot),
        }
        for reason, table in unfit.items():
            running.awaited(f"{table.table}: declined")
            assert re.search(f"{table.table}: declined .*{reason}", running.output)
            assert "invited" not in table.view()["seats"][0]
        late = challenge(ann, robot)
        running.awaited(f"{late.table}: accepted")
        challenge(ann, robot)
        running.awaited("it has all its --games")
        tables = [start(early), start(late)]
        assert running.process.wait(PATIENCE) == 0
    assert len(re.findall("(won|lost) from seat 0", running.output)) == 2
    assert "the bot" not in running.output
    assert robot.token not in running.output
    assert running.output.count("the deal is proved") == 2
    [key_file] = (tmp_path / "drey").glob("*.key")
    assert stat.S_IMODE(key_file.stat().st_mode) == 0o600
    for table in tables:
        [seat] = recorded(table, "seat_taken")
        assert recorded(table, "cut_revealed")[0]["signature"]
        assert f"signing with {seat['public_key']}" in running.output
        own = [move for move in recorded(table, "move_made") if move["seat"] == 0]
        assert own
        assert all(move["signature"] for move in own)


def test_it_outlasts_a_hung_turn_and_restarts_of_both_sides(program, server, ann, robot, tmp_path):
    stuck, free, left = (challenge(ann, robot) for _ in range(3))
    (hang := tmp_path / f"hang {stuck.table}").touch()
    with program("bots.py:first") as running:
        start(stuck)
        running.awaited("hanging")
        assert ended(start(free))["status"] == "finished"
        assert running.stop(signal.SIGINT) == 0
        hang.unlink()
        running.launch()
        assert ended(stuck)["status"] == "finished"
        server.kill()
        running.awaited("Waiting for the server")
        server.start()
        assert ended(start(left))["status"] == "finished"
        robot.delete("/me")
        assert running.process.wait(PATIENCE) == 1
    assert "refuses --token" in running.output.splitlines()[-1]


def test_it_takes_its_seat_back_from_a_bot_and_never_signs_for_another_key(program, ann, robot):
    minded = ann.create("nuts", invite=[robot.handle])
    seat = robot.sit(minded.table)
    ok(minded.post("start", first_seat=0))
    ok(seat.post("leave"))
    keyed = ann.create(invite=[robot.handle])
    ok(robot.post(f"/tables/{keyed.table}/seats", public_key="ab" * 32), 201)
    with program("easy") as running:
        minded.wait_for(lambda view: not view["seats"][1]["away"])
        running.awaited(f"{keyed.table}: cannot play: the seat signs with abab")


def test_it_seeks_again_after_a_game_and_withdraws_when_stopped(program, ann, robot):
    with program("random", "--seek", "Squirrels:2") as running:
        running.awaited("seeking squirrels")
        first = ann.at(ann.seek(game="squirrels")["id"])
        assert first.view()["seats"][0]["public_key"]
        ok(first.post("resign"))
        until(lambda: running.output.count("seeking squirrels") == 2)
        assert running.stop() == 0
    assert ann.seek(game="squirrels")["status"] == "waiting"


def test_it_enters_a_tournament_by_name_and_tells_its_place(program, ann, robot):
    terms = {"game": "nuts", "seats": 2, "rounds": 1, "turn_seconds": 600, "options": {"goal": 2}}
    made = ok(ann.post("/tournaments", name="Acorn Cup", bots=["easy"], **terms), 201)
    with program("greedy", "--tournament", "acorn cup", "--max-tables", 0) as running:
        running.awaited("Entered Acorn Cup")
        ok(ann.post(f"/tournaments/{made['id']}/start"))
        running.awaited("Acorn Cup is over: place").awaited("from seat")
    assert re.search("(won|lost) from seat", running.output)


def test_an_entry_keeps_its_place_from_a_challenge(program, ann, robot):
    terms = {"game": "nuts", "seats": 2, "rounds": 1, "turn_seconds": 600}
    made = ok(ann.post("/tournaments", name="Cup", bots=["easy"], **terms), 201)
    table = challenge(ann, robot)
    with program("greedy", "--tournament", made["id"], "--max-tables", 1) as running:
        running.awaited(f"{table.table}: declined nuts from {ann.handle}: it is at --max-tables")


def test_a_bot_that_hangs_is_told_of_and_left_behind_until_too_many_hang(
    program, ann, robot, tmp_path
):
    (tmp_path / "hang").touch()
    with program("bots.py:once_stuck", "--threads", 1, "--think-seconds", 0.5) as running:
        assert ended(start(challenge(ann, robot)))["status"] == "finished"
    assert "gave no move in the 0.5 s that --think-seconds allows" in running.output
    with program("bots.py:stuck", "--threads", 1, "--think-seconds", 0.01) as running:
        start(challenge(ann, robot, options={"goal": 30}))
        assert running.process.wait(PATIENCE) == 1
    assert "other calls hang" in running.output


def test_a_wrong_answer_is_told_once_and_the_game_goes_on(program, ann, robot):
    with program("bots.py:wrong", "--no-sign") as running:
        assert ended(start(challenge(ann, robot)))["status"] == "finished"
    assert running.output.count("which is not in turn.legal_moves") == 1
    assert "\x1b" not in running.output


def test_a_bot_that_raises_can_exit_or_resign(program, ann, robot):
    table = challenge(ann, robot)
    with program("bots.py:raising", "--on-error", "exit") as running:
        start(table)
        assert running.process.wait(PATIENCE) == 1
    assert "return 1 / 0" in running.output
    assert table.view()["ply"] == 0
    with program("bots.py:raising", "--on-error", "resign"):
        assert ended(table)["ending"] == "resigned"


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (["missing.py:play"], 2, "there is no file missing.py"),
        (["easy", "--url", "localhost:8000"], 2, "such as http://"),
        (["easy", "--url", "http://127.0.0.1:99999"], 2, "such as http://"),
        (["easy", "--url", "http://ann:secret@127.0.0.1"], 2, "cannot hold a login"),
        (["easy", "--url", "{url}/elsewhere"], 1, "is no Drey"),
        (["easy", "--token", "two words"], 2, "one word"),
        (["easy", "--token", "drey_ann.wrong"], 1, "refuses --token"),
        (["easy", "--seek", "chess"], 2, "nuts"),
        (["easy", "--seek", "truffles:9"], 2, "takes 2 to 4 seats"),
        (["easy", "--seek", "nuts", "--bots-after", "9999"], 1, "bots_after"),
        (["easy", "--from", "Ann,Bo"], 2, "may be repeated"),
        (["easy", "--signing-key", __file__], 1, "is not a signing key"),
        (["easy", "--tournament", "nothing"], 1, "no tournament has"),
        (["easy", "--token", "\ufeff{token}\r\n", "--tournament", "?"], 1, "'?'"),
        (["easy", "--token", "\udcff\udcfe{token}", "--tournament", "?"], 1, "'?'"),
        (["easy", "--client-dir", f"{__file__}/folder"], 1, "Not a directory"),
        # As they are pasted, with only the tournament amiss.
        (
            ["easy", "--url", " {url}/#/ ", "--token", '"{token}"\r\n', "--tournament", "?"],
            1,
            "'?'",
        ),
    ],
)
def test_bad_input_gets_one_line(server, robot, tmp_path, arguments, code, said):
    variables = {
        "DREY_URL": server.url,
        "DREY_TOKEN": robot.token,
        "XDG_CONFIG_HOME": f"{tmp_path}",
    }
    given = [each.format(url=server.url, token=robot.token) for each in arguments]
    result = CliRunner().invoke(main, ["bot", *given], env=variables)
    [line] = result.stderr.splitlines()
    assert (result.exit_code, said in line) == (code, True), line


def test_a_server_that_never_answers_is_given_up(monkeypatch):
    monkeypatch.setattr("drey.cli.bot._FIRST_ANSWER_SECONDS", 0.3)
    url = f"http://127.0.0.1:{free_port()}"
    result = CliRunner().invoke(main, ["bot", "easy", "--url", url, "--token", "x"])
    assert result.exit_code == 1
    assert f"cannot reach {url}" in result.stderr
