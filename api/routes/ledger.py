"""The ledger, proofs from it, and leaderboards."""

from typing import Annotated

from litestar import Controller, get
from litestar.params import PathParameter, QueryParameter

from drey.api.bodies.ledger import Leader, Leaderboard, LedgerIdentity
from drey.api.http.authentication import ANYONE
from drey.api.http.headers import REVALIDATE, cache_control
from drey.api.http.problems import ProblemError
from drey.api.http.request import ApiRequest
from drey.api.routes.dependencies import Injected
from drey.api.routes.games import game_in_path
from drey.api.routes.parameters import GameId, PageLimit, TableId, cursor_like
from drey.api.routes.views import load_table
from drey.domain.ledger import tiles
from drey.domain.ledger.proofs import Proof
from drey.domain.ratings.levels import level_ratings
from drey.domain.ratings.model import MODEL
from drey.domain.terms import PlayerKind
from drey.services.container import Services
from drey.store.ledger import leaderboards

TileLevel = Annotated[
    str,
    PathParameter(
        description="`entries`, or a level of hashes from 0.",
        schema_extra={"pattern": f"^({tiles.LEVEL_PATTERN})$"},
    ),
]
TileIndex = Annotated[
    str,
    PathParameter(
        description="The tile's number, as `067` or `x001/x234/067`, and `.p/WIDTH` if it is not "
        "full.",
        schema_extra={"pattern": f"^{tiles.INDEX_PATTERN}$"},
    ),
]
OfKind = Annotated[PlayerKind | None, QueryParameter(description="Only people, or only programs.")]
LeaderCursor = Annotated[str | None, cursor_like(leaderboards.CURSOR_PATTERN)]


class Ledger(Controller):
    """The ledger of all tables, as C2SP's `tlog-tiles` lays it out, and the ratings it gives."""

    tags = ("ledger",)

    @get("/ledger", response_description="The ledger's name and key.")
    async def get_ledger(self, services: Injected[Services]) -> LedgerIdentity:
        """Learn the ledger's name, and the key that signs it.

        The ledger is one append-only Merkle log, with an entry for each table when play begins and
        when it ends. `drey audit` checks all of it.
        """
        checkpoint = await services.proofs.checkpoint()
        return LedgerIdentity(checkpoint.origin, services.proofs.verifier_key(checkpoint))

    @get("/ledger/checkpoint", response_description="A signed note.", response_headers=[REVALIDATE])
    async def get_checkpoint(self, services: Injected[Services]) -> str:
        """Read the ledger's size and root, signed.

        It is a `tlog-checkpoint`. Keep it: every later one must extend it.
        """
        return services.proofs.signed(await services.proofs.checkpoint())

    @get(
        "/ledger/tile/{level:str}/{index:path}",
        media_type="application/octet-stream",
        response_description="Up to 256 hashes, or entries that each follow their length in two "
        "bytes.",
        response_headers=[cache_control("public, max-age=31536000, immutable")],
        problems="no_such_tile",
    )
    async def get_tile(
        self, services: Injected[Services], level: TileLevel, index: TileIndex
    ) -> bytes:
        """Read a tile of the ledger's hashes, or a bundle of its entries.

        It never changes, so it may be cached for ever. Any width that the ledger has passed is
        served.
        """
        try:
            tile = tiles.Tile.at(f"tile/{level}{index}")
        except ValueError as error:
            raise ProblemError("no_such_tile", f"{error}, such as tile/0/x001/234.p/5") from None
        if tile.end > (size := (await services.ledger.checkpoint()).size):
            detail = f"that tile takes {tile.end} entries, and the ledger has {size}"
            raise ProblemError("no_such_tile", detail)
        return await services.ledger.tile(tile)

    @get(
        "/tables/{id:str}/proof",
        guards=[ANYONE],
        response_description="The proof.",
        problems="wrong_status",
    )
    async def get_proof(
        self, request: ApiRequest, services: Injected[Services], id: TableId
    ) -> Proof:
        """Get what shows offline that a table is in the ledger.

        For any table at which play has begun, listed or not. It may be asked for as soon as the
        table has started or ended, and then waits the moment that the entry takes.
        """
        stored = await load_table(services, id, request.auth)
        return await services.proofs.proof(stored.table)

    @get("/games/{game:str}/leaderboard", response_description="A page.")
    async def get_leaderboard(
        self,
        services: Injected[Services],
        game: GameId,
        kind: OfKind = None,
        cursor: LeaderCursor = None,
        limit: PageLimit = 20,
    ) -> Leaderboard:
        """List a game's players by rating.

        Settled players come first, and only they have a `place`. Players who have left or are
        barred are left out. Anyone can work the ratings out again from the ledger, by the `model`
        named.
        """
        page = await services.leaderboards.page(game_in_path(game).id, kind, cursor, limit)
        items = [Leader.of(leader) for leader in page.items]
        return Leaderboard(items, page.next, MODEL, level_ratings(game), page.ledger_size)
