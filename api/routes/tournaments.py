"""Announcing, entering and following tournaments."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import UNSET

from drey.api.bodies import tournaments as bodies
from drey.api.bodies.requests import CreateTournament, EnterTournament, Nothing
from drey.api.http.answer import Answer, json_answer
from drey.api.http.call import Call
from drey.api.http.decoding import decode_options
from drey.api.routes.operation import Success, operation
from drey.domain.table import commands
from drey.domain.tournaments import decide
from drey.domain.tournaments.facts import TournamentFact
from drey.domain.tournaments.standings import Score, points, rounded
from drey.domain.tournaments.state import Entrant, Tournament

_ID = "tournament_id"
_READING = ("get_tournament", "list_tournament_tables")


def described(tournament: Tournament) -> bodies.Tournament[dict[str, Any]]:
    terms = tournament.terms
    entrants = {entrant.handle: entrant for entrant in tournament.entrants}
    return bodies.Tournament(
        id=terms.id,
        name=terms.name,
        organiser=terms.organiser,
        status=tournament.status,
        game=terms.game,
        seats=terms.seats,
        rounds=terms.rounds,
        turn_seconds=terms.turn_seconds,
        options=terms.options,
        rated=terms.rated,
        called_off=tournament.is_called_off,
        tables=tournament.tables,
        tables_played=len(tournament.played),
        standings=[_standing(score, entrants[score.handle]) for score in tournament.scores],
        created_at=tournament.created_at,
    )


def _standing(score: Score, entrant: Entrant) -> bodies.Standing:
    kind = entrant.player.kind if entrant.player else UNSET
    figures = score.rank, score.points, score.games, [*score.interval]
    return bodies.Standing(score.handle, *figures, kind, entrant.level or UNSET)


def fixture(tournament: Tournament, number: int) -> bodies.Fixture:
    played = tournament.played.get(number)
    return bodies.Fixture(
        id=tournament.table_id(number),
        round=tournament.fixtures[number].round,
        status="playing" if played is None else "finished" if played.ranks else "abandoned",
        entrants=[entrant.handle for entrant in tournament.seated(number)],
        points=[*map(rounded, points(played.ranks if played else ()))],
    )


@operation(
    "POST /v1/tournaments",
    Success(
        201,
        "The tournament, waiting for entries.",
        "Tournament",
        headers=("Location",),
        links=("enter_tournament", "start_tournament", "call_off_tournament", *_READING),
    ),
    token="player",
    keyed=True,
    problems="unknown_game invalid_seats unknown_option invalid_options not_for_rated "
    "tournament_full player_limit",
)
async def create_tournament(call: Call, body: CreateTournament) -> Answer:
    """Announce a tournament.

    You organise it, and play only if you enter it. In each round everyone meets everyone, as evenly
    as the seats allow. Tournaments are public: any player may enter, and anyone may watch.
    """
    table = commands.Create(
        table="",
        game=body.game,
        seats=body.seats,
        options=decode_options(body.game, body.options),
        turn_seconds=body.turn_seconds,
        rated=body.rated,
    )
    key = call.retry_key()
    await call.spend(call.services.new_tables)
    made = await call.store.tournament_commands.announce(
        call.required_player, body.name, table, body.rounds, body.bots, retry_key=key
    )
    return json_answer(described(made), 201, (b"location", f"/v1/tournaments/{made.id}".encode()))


@operation("GET /v1/tournaments", Success(200, "A page.", "TournamentPage"))
async def list_tournaments(call: Call, query: bodies.TournamentsQuery) -> Answer:
    """List tournaments.

    Newest first. A page may be short and still have a `next`.
    """
    page = await call.store.tournaments.page(
        query.status or None, query.cursor or None, query.limit
    )
    return json_answer(bodies.TournamentPage([*map(described, page.tournaments)], page.next))


@operation(
    "GET /v1/tournaments/{tournament_id}", Success(200, "The tournament as it is.", "Tournament")
)
async def get_tournament(call: Call, query: Nothing) -> Answer:
    """See a tournament and its standings."""
    return json_answer(described(await call.store.tournaments.load(call.path(_ID))))


@operation("GET /v1/tournaments/{tournament_id}/tables", Success(200, "A page.", "FixturePage"))
async def list_tournament_tables(call: Call, query: bodies.FixturesQuery) -> Answer:
    """List the tables that a tournament has opened so far.

    The standings are the sums of these `points`, and each table's history proves its own.
    """
    tournament = await call.store.tournaments.load(call.path(_ID))
    # A table is named a moment before it is made, and no id that is given here may be unknown.
    await call.store.director.open_tables(tournament)
    first = int(query.cursor or 0)
    last = first + query.limit
    items = [fixture(tournament, number) for number in tournament.opened[first:last]]
    return json_answer(
        bodies.FixturePage(items, str(last) if last < len(tournament.opened) else None)
    )


@operation(
    "POST /v1/tournaments/{tournament_id}/entries",
    Success(
        200,
        "The tournament, with you in it.",
        "Tournament",
        links=("withdraw_from_tournament", "start_tournament", *_READING),
    ),
    token="player",
    keyed=True,
    problems="wrong_status tournament_full player_limit",
)
async def enter_tournament(call: Call, body: EnterTournament) -> Answer:
    """Enter a tournament before its start.

    Its tables are made and started for you, one at a time, and your feed tells of each. There, to
    leave or run out of time is to resign. Entering again changes nothing, even after the start.
    """
    entered = await call.store.tournament_commands.enter(
        call.path(_ID), call.required_player, body.public_key, body.cut, retry_key=call.retry_key()
    )
    return json_answer(described(entered))


@operation(
    "POST /v1/tournaments/{tournament_id}/withdraw",
    Success(200, "The tournament, without you.", "Tournament"),
    token="player",
    keyed=True,
    problems="wrong_status",
)
async def withdraw_from_tournament(call: Call, body: Nothing) -> Answer:
    """Take back your entry before the start."""
    return await _submit(call, decide.withdraw)


@operation(
    "POST /v1/tournaments/{tournament_id}/start",
    Success(200, "The tournament, in play.", "Tournament", links=_READING),
    token="player",
    keyed=True,
    problems="not_host wrong_status too_few_entrants",
)
async def start_tournament(call: Call, body: Nothing) -> Answer:
    """Close the entries, and open the first tables.

    For the organiser only. It takes as many entrants as a table has seats, `bots` included.
    """
    return await _submit(call, decide.start)


@operation(
    "POST /v1/tournaments/{tournament_id}/call-off",
    Success(200, "The tournament, called off.", "Tournament", links=_READING),
    token="player",
    keyed=True,
    problems="not_host",
)
async def call_off_tournament(call: Call, body: Nothing) -> Answer:
    """Have a tournament open no more tables.

    For the organiser only. It is `finished` when the tables that are in play have ended.
    """
    return await _submit(call, decide.call_off)


async def _submit(
    call: Call, command: Callable[[Tournament, str], Sequence[TournamentFact]]
) -> Answer:
    after = await call.store.tournament_commands.submit(
        call.path(_ID), call.required_player, command, retry_key=call.retry_key()
    )
    return json_answer(described(after))
