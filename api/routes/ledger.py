"""The ledger of all tables, as C2SP's `tlog-tiles` lays it out, and the ratings that it gives."""

from drey.api.bodies.ledger import Leader, Leaderboard, LeaderboardQuery, LedgerIdentity
from drey.api.bodies.requests import Nothing
from drey.api.http.answer import REVALIDATE, Answer, json_answer
from drey.api.http.call import Call
from drey.api.http.problems import ProblemError
from drey.api.routes.games import game_in_path
from drey.api.routes.operation import Success, operation
from drey.domain.ledger.tiles import Tile
from drey.domain.ratings.levels import level_ratings
from drey.domain.ratings.model import MODEL

_FOR_EVER = b"cache-control", b"public, max-age=31536000, immutable"


@operation("GET /v1/ledger", Success(200, "The ledger's name and key.", "LedgerIdentity"))
async def get_ledger(call: Call, query: Nothing) -> Answer:
    """Learn the ledger's name, and the key that signs it.

    The ledger is one append-only Merkle log, with an entry for each table when play begins and when
    it ends. `drey audit` checks all of it.
    """
    registrar = call.store.registrar
    checkpoint = await registrar.checkpoint()
    return json_answer(LedgerIdentity(checkpoint.origin, registrar.verifier_key(checkpoint)))


@operation(
    "GET /v1/ledger/checkpoint",
    Success(200, "A signed note.", headers=("Cache-Control",), media_types=("text/plain",)),
)
async def get_checkpoint(call: Call, query: Nothing) -> Answer:
    """Read the ledger's size and root, signed.

    It is a `tlog-checkpoint`. Keep it: every later one must extend it.
    """
    note = call.store.registrar.signed(await call.store.registrar.checkpoint())
    return Answer(200, note.encode(), b"text/plain; charset=utf-8", [REVALIDATE])


@operation(
    "GET /v1/ledger/tile/{level}/{index}",
    Success(
        200,
        "Up to 256 hashes, or entries that each follow their length in two bytes.",
        headers=("Cache-Control",),
        media_types=("application/octet-stream",),
    ),
    ends_in_path=True,
    problems="no_such_tile",
)
async def get_tile(call: Call, query: Nothing) -> Answer:
    """Read a tile of the ledger's hashes, or a bundle of its entries.

    It never changes, so it may be cached for ever. Any width that the ledger has passed is served.
    """
    try:
        tile = Tile.at(f"tile/{call.path('level')}{call.path('index')}")
    except ValueError as error:
        raise ProblemError("no_such_tile", f"{error}, such as tile/0/x001/234.p/5") from None
    if tile.end > (size := (await call.store.ledger.checkpoint()).size):
        detail = f"that tile takes {tile.end} entries, and the ledger has {size}"
        raise ProblemError("no_such_tile", detail)
    content = await call.store.ledger.tiles.read(tile)
    return Answer(200, content, b"application/octet-stream", [_FOR_EVER])


@operation(
    "GET /v1/tables/{id}/proof",
    Success(200, "The proof.", "Proof"),
    token="optional",
    problems="wrong_status",
)
async def get_proof(call: Call, query: Nothing) -> Answer:
    """Get what shows offline that a table is in the ledger.

    For any table at which play has begun, listed or not. It may be asked for as soon as the table
    has started or ended, and then waits the moment that the entry takes.
    """
    return json_answer(await call.store.registrar.proof((await call.load()).table))


@operation(
    "GET /v1/games/{game}/leaderboard",
    Success(200, "A page.", "Leaderboard"),
    problems="no_such_game",
)
async def get_leaderboard(call: Call, query: LeaderboardQuery) -> Answer:
    """List a game's players by rating.

    Settled players come first, and only they have a `place`. Players who have left or are barred
    are left out. Anyone can work the ratings out again from the ledger, by the `model` named.
    """
    game = game_in_path(call).id
    page = await call.store.leaderboards.page(
        game, query.kind or None, query.cursor or None, query.limit
    )
    items = [Leader.of(leader) for leader in page.items]
    return json_answer(Leaderboard(items, page.next, MODEL, level_ratings(game), page.ledger_size))
