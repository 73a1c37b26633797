"""Plays a game with nothing but the client that openapi-python-client makes: URL GAME."""

import random
import sys

from drey_client import AuthenticatedClient, Client, models
from drey_client.api.games import list_games
from drey_client.api.lobby import create_table, list_tables
from drey_client.api.playing import make_move
from drey_client.api.seating import start_table
from drey_client.api.watching import get_history, get_table, list_events

url, game = sys.argv[1:]
anyone = Client(url, raise_on_unexpected_status=True)
(rules,) = (item for item in list_games.sync(client=anyone).items if item.id == game)
terms = getattr(models, f"{game.title()}CreateTable")(
    game=game,
    seats=rules.min_seats,
    name="Python",
    bot_level=models.Level.EASY,
    listed=True,
    seed=1,
)
admission = create_table.sync(client=anyone, body=terms)
table = admission.table.id
assert list_tables.sync(client=anyone).items

me = AuthenticatedClient(url, admission.token, raise_on_unexpected_status=True)
assert get_history.sync(table, client=me).code == models.ProblemCode.WRONG_STATUS
dice = random.Random(1)
view = start_table.sync(table, client=me)
while view.status == models.TableStatus.PLAYING:
    assert isinstance(view.state, getattr(models, f"{game.title()}State"))
    if view.legal_moves:
        move = models.MakeMove(ply=view.ply, move=dice.choice(view.legal_moves))
        view = make_move.sync(table, client=me, body=move)
    else:
        view = get_table.sync(table, client=me, after=view.version)

events, after = [], 0
while after is not None:
    page = list_events.sync(table, client=me, after=after)
    events, after = events + page.items, page.next_
assert isinstance(events[-1], models.TableEndedEvent)
assert len(events) == len(get_history.sync(table, client=me).splitlines()) == view.version
print(view.game, view.status, view.result.scores)
