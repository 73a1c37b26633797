"""Tournaments."""

from typing import Annotated

from litestar import Controller, Response, get, post
from litestar.params import JSONBody, PathParameter, QueryParameter
from msgspec import UNSET

from drey.api.bodies import tournaments as bodies
from drey.api.bodies.requests import CreateTournament, EnterTournament
from drey.api.http.authentication import PLAYER
from drey.api.http.decoding import decode_options
from drey.api.http.headers import LOCATION
from drey.api.http.rate_limits import NEW_TABLES
from drey.api.http.request import ApiRequest
from drey.api.routes.dependencies import Injected
from drey.api.routes.parameters import Cursor, LongPageLimit, PageLimit, cursor_like
from drey.domain.table import commands
from drey.domain.tournaments import decide
from drey.domain.tournaments.standings import Score, points, rounded
from drey.domain.tournaments.state import Entrant, Stage, Tournament
from drey.services.budgets import NEW_GAME, NOTHING
from drey.services.container import Services

TournamentId = Annotated[str, PathParameter(description="The tournament's id.")]
InStage = Annotated[Stage | None, QueryParameter(description="Only those in this status.")]
FixtureCursor = Annotated[str | None, cursor_like("^[0-9]{1,9}$")]

_READING = "get_tournament list_tournament_tables"


class Tournaments(Controller):
    """Announcing, entering and following tournaments."""

    path = "/tournaments"
    tags = ("tournaments",)

    @post(
        guards=[PLAYER],
        response_description="The tournament, waiting for entries.",
        response_headers=[LOCATION],
        links=f"enter_tournament start_tournament call_off_tournament {_READING}",
        problems="unknown_game invalid_seats unknown_option invalid_options not_for_rated "
        "tournament_full player_limit",
        need=NEW_GAME,
    )
    async def create_tournament(
        self,
        request: ApiRequest,
        services: Injected[Services],
        retry_key: Injected[str | None],
        data: JSONBody[CreateTournament],
    ) -> Response[bodies.Tournament]:
        """Announce a tournament.

        You organise it, and play only if you enter it. In each round everyone meets everyone, as
        evenly as the seats allow. Tournaments are public: any player may enter, and anyone may
        watch.
        """
        player = request.auth.required_player
        table = commands.Create(
            table="",
            game=data.game,
            seats=data.seats,
            options=decode_options(data.game, data.options),
            turn_seconds=data.turn_seconds,
            rated=data.rated,
        )
        await NEW_TABLES.spend(request.scope)
        made = await services.tournament_commands.announce(
            player, data.name, table, data.rounds, data.bots, retry_key=retry_key
        )
        return Response(described(made), headers={"Location": f"/v1/tournaments/{made.id}"})

    @get(response_description="A page.")
    async def list_tournaments(
        self,
        services: Injected[Services],
        status: InStage = None,
        cursor: Cursor = None,
        limit: PageLimit = 20,
    ) -> bodies.TournamentPage:
        """List tournaments.

        Newest first. A page may be short and still have a `next`.
        """
        page = await services.tournaments.page(status, cursor, limit)
        return bodies.TournamentPage([*map(described, page.tournaments)], page.next)

    @get("/{tournament_id:str}", response_description="The tournament as it is.")
    async def get_tournament(
        self, services: Injected[Services], tournament_id: TournamentId
    ) -> bodies.Tournament:
        """See a tournament and its standings."""
        return described(await services.tournaments.load(tournament_id))

    @get("/{tournament_id:str}/tables", response_description="A page.")
    async def list_tournament_tables(
        self,
        services: Injected[Services],
        tournament_id: TournamentId,
        cursor: FixtureCursor = None,
        limit: LongPageLimit = 200,
    ) -> bodies.FixturePage:
        """List the tables that a tournament has opened so far.

        The standings are the sums of these `points`, and each table's history proves its own.
        """
        tournament = await services.tournaments.load(tournament_id)
        # A table is named a moment before it is made, and no id that is given here may be unknown.
        await services.director.open_tables(tournament)
        first = int(cursor or 0)
        last = first + limit
        items = [fixture(tournament, number) for number in tournament.opened[first:last]]
        return bodies.FixturePage(items, str(last) if last < len(tournament.opened) else None)

    @post(
        "/{tournament_id:str}/entries",
        status_code=200,
        guards=[PLAYER],
        response_description="The tournament, with you in it.",
        links=f"withdraw_from_tournament start_tournament {_READING}",
        problems="wrong_status tournament_full player_limit",
    )
    async def enter_tournament(
        self,
        request: ApiRequest,
        services: Injected[Services],
        retry_key: Injected[str | None],
        tournament_id: TournamentId,
        data: JSONBody[EnterTournament],
    ) -> bodies.Tournament:
        """Enter a tournament before its start.

        Its tables are made and started for you, one at a time, and your feed tells of each. There,
        to leave or run out of time is to resign. Entering again changes nothing, even after the
        start.
        """
        player = request.auth.required_player
        entered = await services.tournament_commands.enter(
            tournament_id, player, data.public_key, data.cut, retry_key=retry_key
        )
        return described(entered)

    @post(
        "/{tournament_id:str}/withdraw",
        status_code=200,
        guards=[PLAYER],
        response_description="The tournament, without you.",
        problems="wrong_status",
        need=NOTHING,
    )
    async def withdraw_from_tournament(
        self,
        request: ApiRequest,
        services: Injected[Services],
        retry_key: Injected[str | None],
        tournament_id: TournamentId,
    ) -> bodies.Tournament:
        """Take back your entry before the start."""
        player, submit = request.auth.required_player, services.tournament_commands.submit
        return described(await submit(tournament_id, player, decide.withdraw, retry_key=retry_key))

    @post(
        "/{tournament_id:str}/start",
        status_code=200,
        guards=[PLAYER],
        response_description="The tournament, in play.",
        links=_READING,
        problems="not_host wrong_status too_few_entrants player_limit",
        need=NEW_GAME,
    )
    async def start_tournament(
        self,
        request: ApiRequest,
        services: Injected[Services],
        retry_key: Injected[str | None],
        tournament_id: TournamentId,
    ) -> bodies.Tournament:
        """Close the entries, and open the first tables.

        For the organiser only. It takes as many entrants as a table has seats, `bots` included.
        """
        player, start = request.auth.required_player, services.tournament_commands.start
        return described(await start(tournament_id, player, retry_key=retry_key))

    @post(
        "/{tournament_id:str}/call-off",
        status_code=200,
        guards=[PLAYER],
        response_description="The tournament, called off.",
        links=_READING,
        problems="not_host",
        need=NOTHING,
    )
    async def call_off_tournament(
        self,
        request: ApiRequest,
        services: Injected[Services],
        retry_key: Injected[str | None],
        tournament_id: TournamentId,
    ) -> bodies.Tournament:
        """Have a tournament open no more tables.

        For the organiser only. It is `finished` when the tables that are in play have ended.
        """
        player, submit = request.auth.required_player, services.tournament_commands.submit
        return described(await submit(tournament_id, player, decide.call_off, retry_key=retry_key))


def described(tournament: Tournament) -> bodies.Tournament:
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
        ended_by_operator=tournament.is_ended_by_operator,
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
