"""Installs Drey into a fresh environment outside the checkout, and uses it as a stranger would.

python scripts/check_install.py WHEEL_OR_SDIST_OR_GIT_URL [--python PYTHON] [--no-compiler]
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path
from typing import Any

TOP_LEVEL = """
from importlib.metadata import files
print(*{path.parts[0] for path in files("drey") if not path.parts[0].endswith(("..", "-info"))})
"""
OWN_BOT = """
def choose(turn):
    return turn.legal_moves[len(turn.events) % len(turn.legal_moves)]
"""
OUTSIDE_GAME = Path(__file__).resolve().parent.parent / "examples/games/kuhn.py"
GIVEN = "--game", "kuhn.py:Kuhn"
_open = urllib.request.build_opener(urllib.request.ProxyHandler({})).open


def require(condition: object, complaint: str) -> None:
    if not condition:
        sys.exit(f"The installed Drey {complaint}.")


def fetch(url: str, token: str = "", body: object = None) -> bytes:
    headers = {"Content-Type": "application/json"}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    data = None if body is None else json.dumps(body).encode()
    with _open(urllib.request.Request(url, data, headers), timeout=120) as answer:
        return bytes(answer.read())


def awaited(table: str, view: Any, token: str) -> Any:
    later = json.loads(fetch(f"{table}?after={view['version']}&wait=60", token))
    require(later["version"] > view["version"], f"stalls in {view['game']}")
    return later


def played(url: str, game: str) -> str:
    """Plays against an easy bot, and gives the address of the history."""
    terms = {"game": game, "seats": 2, "name": "Me", "bot_level": "easy"}
    made = json.loads(fetch(f"{url}v1/tables", body=terms))
    table, token = f"{url}v1/tables/{made['table']['id']}", made["token"]
    view: Any = json.loads(fetch(f"{table}/start", token, {"entropy": os.urandom(8).hex()}))
    while view["status"] == "playing":
        if moves := view["legal_moves"]:
            move = {"ply": view["ply"], "move": moves[int(view["head"], 16) % len(moves)]}
            view = json.loads(fetch(f"{table}/moves", token, move))
        else:
            view = awaited(table, view, token)
    return f"{table}/history"


def run_an_own_bot(drey: Path, folder: Path, url: str) -> None:
    (folder / "own.py").write_text(OWN_BOT)
    arena = [drey, "arena", "truffles", "own.py:choose", "random", "--games", "2"]
    subprocess.run(arena, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    token = json.loads(fetch(f"{url}v1/players", body={"handle": "Own", "kind": "program"}))[
        "token"
    ]
    terms = {"game": "truffles", "seats": 2, "bot_level": "easy", "rated": True, "start": "now"}
    view = json.loads(fetch(f"{url}v1/tables", token, terms))["table"]
    online = [drey, "bot", "own.py:choose", "--url", url, "--token", token]
    with subprocess.Popen(online, cwd=folder, stdout=subprocess.DEVNULL) as bot:
        try:
            while view["status"] == "playing":
                view = awaited(f"{url}v1/tables/{view['id']}", view, "")
        finally:
            bot.terminate()


def use(drey: Path, folder: Path, *, compiled: bool) -> None:
    log = folder / "serve.log"
    shutil.copy(OUTSIDE_GAME, folder)
    command = [str(drey), "serve", "--port", "0", "--bot-delay", "0", *GIVEN]
    with (
        log.open("w") as errors,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=errors) as server,
    ):
        try:
            found = re.search(r"http://\S+/", server.stdout.readline().decode())
            require(found, f"does not serve: {log.read_text()}")
            url = found[0]
            said = "are compiled" if compiled else "bots are slower"
            require(said in log.read_text(), f"does not say that {said}")
            links = re.findall(r'(?:src|href)="(web/[^"]+)"', fetch(url).decode())
            require(links and all(fetch(url + link) for link in [*links, "docs"]), "has no page")
            games = [game["id"] for game in json.loads(fetch(f"{url}v1/games"))["items"]]
            require("kuhn" in games, "does not load an outside game")
            histories = [played(url, game) for game in games]
            subprocess.run([drey, "verify", "--bots", *GIVEN, *histories], cwd=folder, check=True)
            run_an_own_bot(drey, folder, url)
            audit = [drey, "audit", url, "--state", "audited", *GIVEN]
            subprocess.run(audit, cwd=folder, check=True)
        finally:
            server.terminate()
    require(server.returncode == 0, "does not stop cleanly")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--no-compiler", action="store_true")
    parser.add_argument("--constraint", default=os.devnull, help="a file of versions, as for pip")
    given = parser.parse_args()
    os.environ.pop("PYTHONPATH", None)
    if given.no_compiler:
        os.environ["CC"] = "no-such-compiler"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        python = folder / "env" / "bin" / "python"
        subprocess.run([given.python, "-m", "venv", folder / "env"], check=True)
        install = [python, "-m", "pip", "install", "--no-compile", given.source]
        install += ["--constraint", given.constraint]
        done = subprocess.run(install, capture_output=True, text=True)
        require(done.returncode == 0, f"is not there: {done.stdout}{done.stderr}")
        names = subprocess.check_output([python, "-c", TOP_LEVEL], cwd=folder, text=True).split()
        require(names == ["drey"], f"adds {names} to the import namespace")
        use(python.with_name("drey"), folder, compiled=not given.no_compiler)
    print(f"{given.source} installs, serves, plays, runs an own bot and game, and audits.")


if __name__ == "__main__":
    main()
