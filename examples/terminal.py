"""Play any game against bots, by numbered choices: python terminal.py http://HOST:PORT [GAME]"""

import json
import secrets
import sys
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


def play(game):
    made = call("/tables", {"game": game, "seats": 2, "name": "Player", "bot_level": "easy"})
    headers["Authorization"] = f"Bearer {made['token']}"
    table, told = f"/tables/{made['table']['id']}", 0
    view = call(f"{table}/start?text=true", {"entropy": secrets.token_hex(16)})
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
