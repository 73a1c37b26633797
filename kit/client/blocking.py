"""`drey.Client`: an `AsyncClient` on a background loop, which cuts while its caller is busy."""

import os
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from drey.kit.client.asynchronous import LOG, AsyncClient, unless_overtaken
from drey.kit.client.checking import Checked
from drey.kit.client.session import Ref, Say
from drey.kit.match import Turn
from drey.kit.plain import Json
from drey.transport.blocking import each_of, wait_for

P = ParamSpec("P")
T = TypeVar("T")


def _blocking(
    method: Callable[Concatenate[AsyncClient, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate["Client", P], T]:
    @wraps(method)
    def call(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return wait_for(method(self._inner, *args, **kwargs))

    return call


def _iterating(
    method: Callable[Concatenate[AsyncClient, P], AsyncGenerator[T, None]],
) -> Callable[Concatenate["Client", P], Generator[T, None, None]]:
    @wraps(method)
    def call(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> Generator[T, None, None]:
        return each_of(method(self._inner, *args, **kwargs))

    return call


class Client:
    """A guest's or a player's client, with the arguments and calls of `AsyncClient`.

    It cuts, signs and checks each of its games by itself. Threads may share one.
    """

    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        cut: bool = True,
        sign: bool = True,
        text: bool = False,
        folder: str | os.PathLike[str] | None = None,
        key_file: str | os.PathLike[str] | None = None,
        patience: float | None = 60,
        warn: Say = LOG.warning,
    ) -> None:
        self._inner = AsyncClient(
            url,
            token,
            cut=cut,
            sign=sign,
            text=text,
            folder=folder,
            key_file=key_file,
            patience=patience,
            warn=warn,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def url(self) -> str:
        return self._inner.url

    @property
    def token(self) -> str | None:
        return self._inner.token

    @property
    def seat_tokens(self) -> dict[str, str]:
        return self._inner.seat_tokens

    def can_act(self, view: Json) -> bool:
        return self._inner.can_act(view)

    def play(self, table: Ref, bot: Callable[[Turn], Json]) -> Checked:
        """Makes this client's moves to the end, and checks the game. `bot` runs in this thread."""
        for view in self.turns(table):
            with unless_overtaken():
                self.move(view, bot(self.turn(view)))
        return self.check(table)

    close = _blocking(AsyncClient.aclose)
    feed = _iterating(AsyncClient.feed)

    request = _blocking(AsyncClient.request)
    games = _blocking(AsyncClient.games)
    rules = _blocking(AsyncClient.rules)
    leaderboard = _iterating(AsyncClient.leaderboard)
    lobby = _iterating(AsyncClient.lobby)
    register = _blocking(AsyncClient.register)
    ask_code = _blocking(AsyncClient.ask_code)
    sign_in = _blocking(AsyncClient.sign_in)
    access_request = _blocking(AsyncClient.access_request)
    approve = _blocking(AsyncClient.approve)
    deny = _blocking(AsyncClient.deny)
    me = _blocking(AsyncClient.me)
    delete_me = _blocking(AsyncClient.delete_me)
    player = _blocking(AsyncClient.player)
    player_tables = _iterating(AsyncClient.player_tables)
    issue_token = _blocking(AsyncClient.issue_token)
    tokens = _blocking(AsyncClient.tokens)
    revoke_token = _blocking(AsyncClient.revoke_token)
    issue_recovery_code = _blocking(AsyncClient.issue_recovery_code)
    recovery = _blocking(AsyncClient.recovery)
    recover = _blocking(AsyncClient.recover)
    create_tournament = _blocking(AsyncClient.create_tournament)
    tournaments = _iterating(AsyncClient.tournaments)
    tournament = _blocking(AsyncClient.tournament)
    tournament_tables = _iterating(AsyncClient.tournament_tables)
    withdraw = _blocking(AsyncClient.withdraw)
    start_tournament = _blocking(AsyncClient.start_tournament)
    call_off = _blocking(AsyncClient.call_off)
    server_keys = _blocking(AsyncClient.server_keys)
    ledger = _blocking(AsyncClient.ledger)
    checkpoint = _blocking(AsyncClient.checkpoint)

    view = _blocking(AsyncClient.view)
    wait = _blocking(AsyncClient.wait)
    my_tables = _iterating(AsyncClient.my_tables)
    events = _blocking(AsyncClient.events)
    stream = _iterating(AsyncClient.stream)
    start = _blocking(AsyncClient.start)
    move = _blocking(AsyncClient.move)
    moves = _blocking(AsyncClient.moves)
    chat = _blocking(AsyncClient.chat)
    chat_after_the_end = _blocking(AsyncClient.chat_after_the_end)
    claim = _blocking(AsyncClient.claim)
    withdraw_seek = _blocking(AsyncClient.withdraw_seek)
    decline_rematch = _blocking(AsyncClient.decline_rematch)
    decline = _blocking(AsyncClient.decline)
    unseat = _blocking(AsyncClient.unseat)
    leave = _blocking(AsyncClient.leave)
    take_back = _blocking(AsyncClient.take_back)
    resign = _blocking(AsyncClient.resign)
    abandon = _blocking(AsyncClient.abandon)
    play_on = _blocking(AsyncClient.play_on)
    call_clock = _blocking(AsyncClient.call_clock)
    gathering = _blocking(AsyncClient.gathering)
    rematch_offer = _blocking(AsyncClient.rematch_offer)
    hints = _blocking(AsyncClient.hints)
    review = _blocking(AsyncClient.review)
    puzzle = _blocking(AsyncClient.puzzle)
    daily_puzzle = _blocking(AsyncClient.daily_puzzle)
    next_puzzle = _blocking(AsyncClient.next_puzzle)
    answer = _blocking(AsyncClient.answer)
    insights = _blocking(AsyncClient.insights)
    history = _blocking(AsyncClient.history)
    proof = _blocking(AsyncClient.proof)

    public_key = _blocking(AsyncClient.public_key)
    create_table = _blocking(AsyncClient.create_table)
    join = _blocking(AsyncClient.join)
    seek = _blocking(AsyncClient.seek)
    rematch = _blocking(AsyncClient.rematch)
    practise = _blocking(AsyncClient.practise)
    enter = _blocking(AsyncClient.enter)
    turn = _blocking(AsyncClient.turn)
    turns = _iterating(AsyncClient.turns)
    check = _blocking(AsyncClient.check)
    receipt = _blocking(AsyncClient.receipt)
