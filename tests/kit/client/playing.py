import secrets

import drey

SHORT = {"options": {"goal": 2}, "bot_level": "easy"}


def greedy(turn):
    return turn.imagine(0).bot_move("greedy")


def solo(client):
    return client.create_table("nuts", 2, name="Me", start="now", **SHORT)


def player(url, **settings):
    client = drey.Client(url, **settings)
    client.register(f"P{secrets.token_hex(6)}")
    return client
