"""The document's examples, taken from seeded games that are really played."""

from collections import defaultdict
from contextlib import suppress
from typing import Any

import msgspec

from drey.api.bodies import answers, ledger, players, tournaments
from drey.api.http.problems import ProblemError
from drey.api.http.streams import message
from drey.api.routes import tournaments as tournament_routes
from drey.api.routes.games import described
from drey.api.routes.lobby import listing
from drey.domain.advice import Hints, RankedMove, Review, ReviewedMove
from drey.domain.catalog import GAMES
from drey.domain.games.kit.errors import GameFailed
from drey.domain.ledger.checkpoints import Checkpoint, VerifierKey
from drey.domain.ledger.entries import encode_entry, entries_of
from drey.domain.ledger.merkle import leaf_hash, root_of
from drey.domain.ledger.proofs import Inclusion, Proof
from drey.domain.players.recovery import code_from
from drey.domain.ratings.levels import level_ratings
from drey.domain.ratings.model import MODEL
from drey.domain.record.facts import Identity
from drey.domain.record.secret import Secret
from drey.domain.refusals import Refusal
from drey.domain.table import commands
from drey.domain.table.cut import pledge_of
from drey.domain.table.epilogue import ChatLine
from drey.domain.table.local import LOCAL_KEY, LocalTable
from drey.domain.table.state import Table
from drey.domain.table.views import view_of
from drey.domain.terms import HOST, Level
from drey.domain.tournaments import decide
from drey.domain.tournaments.state import after, evolve

_TABLE_ID = "k3vq7m2xw5hd4ynb6rtc2pzjfa"
_TOKEN = "an-opaque-token-for-this-table"
_TOKEN_ID = "9c1e5a07b3d2"
_REQUEST_ID = "5f0c3b9e7a1d4c28"
_ORIGIN = "drey.example/ledger"
_NOON = 1_800_014_400_000
_MOVES_PLAYED = 6


def examples() -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = defaultdict(dict)
    for game in GAMES:
        with suppress(GameFailed):  # Such a game goes without examples.
            _play(found, game)
    found["JoinTable"]["any_seat"] = {"name": "Hazel", "entropy": "c0ffee15900d"}
    found["StartTable"].update(drawn={}, chosen={"first_seat": 0, "bot_levels": [None, "easy"]})
    found["SendChat"]["greeting"] = {"text": "Viel Glück! 🐿️"}
    found["CreateTable"]["practice"] = {"from": {"table": _TABLE_ID, "seat": 0, "ply": 4}}
    found["ClaimSeat"]["own_seat"] = {"seat_token": _TOKEN}
    found["ChatPage"]["thanks"] = answers.ChatPage([ChatLine(1, _NOON, 0, "Red", "Good game")], 1)
    found["FreeSeat"]["second_seat"] = {"seat": 1}
    found["Gathering"]["one_awaited"] = answers.Gathering([1], _NOON)
    found["Parting"]["unsigned"] = {}
    found["CallClock"]["a_minute"] = {"seconds": 60}
    found["CutDeal"]["pledge"] = {"pledge": pledge_of("fresh random text")}
    found["CutDeal"]["reveal"] = {"entropy": "fresh random text"}
    found["AskReview"]["first_seat"] = {"seat": 0}
    found["PendingReview"]["first_seat"] = answers.PendingReview("pending", 0)
    found["KeyList"]["one_key"] = answers.KeyList([answers.Key(LOCAL_KEY.public_key)])
    found["Health"]["well"] = answers.Health("ok")
    found["ProblemType"]["stale_ply"] = answers.ProblemType.of("stale_ply")
    _show_players(found)
    _show_tournament(found)
    plain: dict[str, dict[str, Any]] = msgspec.json.decode(msgspec.json.encode(found))
    return plain


def _show_players(found: dict[str, dict[str, Any]]) -> None:
    game, view = next(iter(found["TableView"].items()))
    found["RegisterPlayer"]["person"] = {"handle": "Hazel"}
    found["Registration"]["person"] = players.Registration(
        _TOKEN, players.Profile("Hazel", "person", _NOON, {})
    )
    record = {"medium": players.LevelRecord(wins=1, ties=0, losses=0)}
    rating = players.Rating(1612.5, 221.25, True, 1, record, [players.RatingPoint(_NOON, 1612)])
    found["Profile"]["person"] = players.Profile("Hazel", "person", _NOON, {game: rating})
    code = code_from("Hazel", bytes.fromhex(LOCAL_KEY.public_key))
    found["RecoveryCode"]["person"] = players.RecoveryCode(code)
    found["RecoveryState"]["issued"] = players.RecoveryState(_NOON)
    found["Recover"]["phone"] = {"code": code, "label": "Phone"}
    found["IssueToken"]["phone"] = {"label": "Phone", "scopes": ["read"]}
    found["IssuedToken"]["phone"] = players.IssuedToken(_TOKEN_ID, _TOKEN, ["read"], None)
    found["TokenList"]["phone"] = players.TokenList(
        [
            players.HeldToken(
                _TOKEN_ID, "Phone", _NOON, True, ["read"], expires_at=None, client_id=None
            )
        ]
    )
    found["Seek"]["soon"] = {"game": game, "seats": len(view.seats), "bots_after": 30}
    found["Seating"][game] = players.Seating(view)
    found["TablePage"][game] = players.TablePage([view], None)
    turn = players.FeedItem(f"{_NOON}-0", "your_turn", view.id, game, view)
    found["FeedPage"][game] = players.FeedPage([turn], turn.cursor)


def _show_tournament(found: dict[str, dict[str, Any]]) -> None:
    game, view = next(iter(found["TableView"].items()))
    terms: dict[str, Any] = {"game": game, "seats": len(view.seats), "turn_seconds": 60}
    bots: list[Level] = ["easy"] * len(view.seats)
    found["CreateTournament"][game] = {"name": "Autumn Cup", "rounds": 1, "bots": bots, **terms}
    found["EnterTournament"]["unsigned"] = {}
    table = commands.Create(table="", **terms)
    cup = evolve(None, decide.announce(_TABLE_ID, "Autumn Cup", "Hazel", table, 1, bots), _NOON)
    cup = after(cup, decide.enter(cup, Identity("Hazel", "person")))
    cup = after(cup, decide.start(cup, "Hazel"))
    found["Tournament"][game] = shown = tournament_routes.described(cup)
    found["TournamentPage"][game] = tournaments.TournamentPage([shown], None)
    first = [tournament_routes.fixture(cup, number) for number in cup.opened]
    found["FixturePage"][game] = tournaments.FixturePage(first, None)


def _play(found: dict[str, dict[str, Any]], game: str) -> None:
    seats = max(2, GAMES[game].min_seats)
    asked: dict[str, Any] = {"game": game, "seats": seats, "name": "Red", "listed": True}
    create = commands.Create(table=_TABLE_ID, seeded=True, **asked)
    local = LocalTable(create, Secret.from_seed(1), now=_NOON)
    found["CreateTable"][game] = {**asked, "seed": 1}
    found["GameList"][game] = answers.GameList([described(GAMES[game])])
    found["Admission"][game] = answers.Admission(_TOKEN, view_of(local.table, 0, host=True))
    found["RematchOffer"][game] = answers.RematchOffer(view_of(local.table, None), "none")
    found["LobbyPage"][game] = answers.LobbyPage([listing(local.table)], None)
    _refuse(found, local, commands.Join("Hazel", seat=0))
    for seat in range(1, seats):
        local.submit(commands.Join(f"Hazel {seat}"))
    _refuse(found, local, commands.Join("Fox"))
    _refuse(found, local, commands.Start(local.holder(1)))
    local.submit(commands.Start(HOST, first_seat=0))
    for _ in range(_MOVES_PLAYED):
        trial = local.copy()
        trial.play(trial.legal_moves()[0])
        local = local if trial.table.is_over else trial
    _show_play(found, game, local)
    for seat in range(seats):
        local.submit(commands.Abandon(local.holder(seat)))
    found["jsonl"][game] = local.history().decode()
    _show_ledger(found, local.table)


def _show_ledger(found: dict[str, dict[str, Any]], table: Table) -> None:
    entries = [encode_entry(entry) for entry in entries_of(table)]
    first, second = map(leaf_hash, entries)
    checkpoint = Checkpoint(_ORIGIN, len(entries), root_of([first, second]))
    key = str(VerifierKey(_ORIGIN, LOCAL_KEY.public_key))
    found["LedgerIdentity"]["named"] = ledger.LedgerIdentity(_ORIGIN, key)
    leader, game = ledger.Leader(1, "Hazel", "person", 1612.5, 71.25, False, 30), table.terms.game
    found["Leaderboard"][game] = ledger.Leaderboard([leader], None, MODEL, level_ratings(game), 2)
    found["Proof"]["only_table"] = Proof(
        checkpoint.signed(LOCAL_KEY),
        key,
        Inclusion(0, entries[0].decode(), [second.hex()]),
        Inclusion(1, entries[1].decode(), [first.hex()]),
    )


def _show_play(found: dict[str, dict[str, Any]], game: str, local: LocalTable) -> None:
    table, moves = local.table, local.legal_moves()
    seat = table.in_play.to_move
    events = local.seen_by(seat)[-3:]
    found["TableView"][game] = view_of(table, seat, host=seat == 0)
    found["MakeMove"][game] = {"ply": table.ply, "move": moves[0]}
    found["AnswerPuzzle"][game] = {"move": moves[0]}
    found["EventPage"][game] = answers.EventPage(events, None)
    found["event-stream"][game] = b"".join(message(e.version, e).encode() for e in events).decode()
    # The moves are real. Their values only show the form, since the API runs no search.
    ranked = [RankedMove(move, 0.5 / place) for place, move in enumerate(moves, 1)]
    best, worst = ranked[0], ranked[-1]
    cost = best.value - worst.value
    found["Hints"][game] = Hints(table.ply, ranked)
    reviewed = ReviewedMove(table.ply, table.version + 1, worst, best, cost, cost > 0)
    found["Review"][game] = Review(seat, [reviewed])
    idle = local.holder((seat + 1) % len(table.seats))
    _refuse(found, local, commands.MakeMove(idle, table.ply, moves[0]))
    _refuse(found, local, commands.MakeMove(idle, table.ply + 1, moves[0]))
    _refuse(found, local, commands.AskHint(idle))


def _refuse(found: dict[str, dict[str, Any]], local: LocalTable, command: commands.Command) -> None:
    try:
        local.submit(command)
    except Refusal as refusal:
        found["Problem"][refusal.cause] = ProblemError(refusal.cause, refusal.detail).problem(
            _REQUEST_ID
        )
