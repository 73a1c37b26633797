"""Play any game against bots, by numbered choices: python terminal.py http://HOST:PORT [GAME]"""

import hashlib
import json
import secrets
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

headers = {"Content-Type": "application/json"}


def call(path, body=None):
    request = Request(f"{sys.argv[1]}/v1{path}", body and json.dumps(body).encode(), headers)
    try:
        with urlopen(request, timeout=60) as answer:
            return json.load(answer)
    except HTTPError as problem:
        sys.exit(json.load(problem)["detail"])


def choose(question, labels):
    """The index of the label that the person picks."""
    numbered = {str(number): label for number, label in enumerate(labels, 1)}
    print(question, *(f"{number:>4}. {label}" for number, label in numbered.items()), sep="\n")
    while (typed := input("> ").strip()) not in numbered:
        print(f"Type a number from 1 to {len(labels)}.")
    return int(typed) - 1


def cut(table, receipt):
    """With the receipt, anybody can check afterwards that nobody chose the deal."""
    entropy = secrets.token_hex(32)
    view = call(f"{table}/cut", {"pledge": hashlib.sha256(entropy.encode()).hexdigest()})
    seen = {"table": view["id"], "seat": view["you"], "version": view["version"]}
    receipt.write_text(json.dumps(seen | {"head": view["head"], "entropy": entropy}))
    return call(f"{table}/cut?text=true", {"entropy": entropy})


def play(game):
    terms = {"game": game, "seats": 2, "name": "Player", "bot_level": "easy"}
    made = call("/tables", terms | {"start": "now", "cut": True})
    headers["Authorization"] = f"Bearer {made['token']}"
    table, told = f"/tables/{made['table']['id']}", 0
    view = cut(table, receipt := Path(f"receipt-{secrets.token_hex(4)}.json"))
    print(f"Afterwards: drey verify {sys.argv[1]}/v1{table} --receipt {receipt}")
    print(view["text"]["goal"])
    while True:
        while told < view["version"]:
            events = call(f"{table}/events?text=true&after={told}")["items"]
            print(*(event["text"] for event in events if event["text"]), sep="\n")
            told = events[-1]["version"]
        if view["ending"]:
            return print(f"\n{view['text']['board']}\n{view['text']['prompt']}")
        if view["legal_moves"]:
            print(f"\n{view['text']['board']}\n")
            move = view["legal_moves"][choose(view["text"]["prompt"], view["text"]["moves"])]
            view = call(f"{table}/moves?text=true", {"ply": view["ply"], "move": move})
        else:
            view = call(f"{table}?text=true&after={view['version']}")


try:
    if len(sys.argv) > 2:
        play(sys.argv[2])
    else:
        games = call("/games")["items"]
        play(games[choose("Which game?", [game["name"] for game in games])]["id"])
except (EOFError, KeyboardInterrupt):
    sys.exit("\nYou leave the table.")
except (IndexError, ValueError, OSError) as error:
    sys.exit(f"{error}\n{__doc__}")
