"""What can be asked of a tournament. Each gives its facts, none if it is done, or refuses."""

from collections.abc import Collection, Iterable, Sequence

import msgspec
from msgspec import UNSET, UnsetType

from drey.domain import limits
from drey.domain.record.facts import Identity
from drey.domain.refusals import Cause, Refusal
from drey.domain.table import commands
from drey.domain.table.opening import check_rated_clock, terms_of
from drey.domain.table.signatures import checked_key
from drey.domain.terms import Level
from drey.domain.tournaments import facts, schedule
from drey.domain.tournaments.facts import TournamentFact
from drey.domain.tournaments.state import Tournament

ENTRANTS = 32
ROUNDS = 100
TABLES = 2000
ENTRIES_EVER = 500
UNWATCHED_TABLES = 4
"""How many tables of built-in levels alone are in play at once."""


def announce(
    id: str, name: str, organiser: str, table: commands.Create, rounds: int, bots: Sequence[Level]
) -> facts.Announced:
    """`table` holds the terms that all its tables share."""
    limits.check_text("name", name, limits.NAME_LENGTH)
    terms = terms_of(table, "")
    check_rated_clock(table)
    if terms.turn_seconds is None:
        raise Refusal(Cause.INVALID_OPTIONS, "a tournament needs `turn_seconds`")
    if not 1 <= rounds <= ROUNDS:
        raise Refusal(Cause.INVALID_OPTIONS, f"`rounds` must be from 1 to {ROUNDS}")
    announced = facts.Announced(
        id=id,
        name=name,
        organiser=organiser,
        game=terms.game,
        seats=terms.seats,
        rounds=rounds,
        turn_seconds=terms.turn_seconds,
        options=msgspec.json.decode(msgspec.json.encode(terms.options)),
        bots=tuple(bots),
        rated=terms.rated is True,
    )
    _require_room(announced, len(bots))
    return announced


def enter(
    tournament: Tournament, player: Identity, public_key: str | UnsetType = UNSET, cut: bool = False
) -> list[TournamentFact]:
    key, entered = checked_key(public_key) or None, tournament.entrant(player.handle)
    is_back = entered is not None and entered.public_key == key
    # After the start, whoever enters again goes on cutting or not, as they first chose.
    if entered and is_back and (entered.cuts == cut or tournament.status != "waiting"):
        return []
    _require_waiting(tournament, "changing your `public_key`" if entered else "entering")
    _require_room(tournament.terms, len(tournament.entrants) + (entered is None))
    if tournament.entries >= ENTRIES_EVER:
        detail = f"a tournament is entered at most {ENTRIES_EVER} times, withdrawals and all"
        raise Refusal(Cause.TOURNAMENT_FULL, detail)
    return [facts.Entered(player.handle, player.kind, key, cut or UNSET)]


def withdraw(tournament: Tournament, handle: str) -> list[TournamentFact]:
    if tournament.entrant(handle) is None:
        return []
    _require_waiting(tournament, "withdrawing")
    return [facts.Withdrew(handle)]


def start(tournament: Tournament, by: str) -> list[TournamentFact]:
    _require_organiser(tournament, by, "start it")
    _require_waiting(tournament, "starting")
    terms, entrants = tournament.terms, len(tournament.entrants)
    if entrants < terms.seats:
        detail = f"tables of {terms.seats} seats need as many entrants, and there are {entrants}"
        raise Refusal(Cause.TOO_FEW_ENTRANTS, detail)
    return [facts.Started(schedule.planned(entrants, terms.seats, terms.rounds))]


def call_off(tournament: Tournament, by: str) -> list[TournamentFact]:
    _require_organiser(tournament, by, "call it off")
    is_over = tournament.is_called_off or tournament.status == "finished"
    return [] if is_over else [facts.CalledOff()]


def end_by_operator(tournament: Tournament) -> list[TournamentFact]:
    is_over = tournament.is_ended_by_operator or tournament.status == "finished"
    return [] if is_over else [facts.CalledOff(by_operator=True)]


def let_go(tournament: Tournament, departed: Collection[str]) -> list[TournamentFact]:
    """For players whose accounts were closed or barred: all that they were waiting for ends."""
    news: list[TournamentFact] = []
    for place, entrant in enumerate(tournament.entrants):
        if entrant.player and entrant.handle in departed:
            if tournament.status == "waiting":
                news.append(facts.Withdrew(entrant.handle))
            elif tournament.status == "playing" and place not in tournament.dropped_out:
                news.append(facts.DroppedOut(entrant.handle))
    if tournament.terms.organiser in departed:
        news += call_off(tournament, tournament.terms.organiser)
    return news


def take_results(
    tournament: Tournament, results: Iterable[facts.TablePlayed]
) -> list[TournamentFact]:
    opened, played = tournament.opened, tournament.played
    return [each for each in results if each.number in opened and played.get(each.number) != each]


def open_tables(tournament: Tournament) -> list[facts.TableOpened]:
    """The opening of each table whose players are free, earliest first. The last may be put off.

    A player sits at one table at a time. One who is absent sits at any number, so that their
    clocks run out side by side, and nobody queues to wait for them.
    """
    players = {place for place, entrant in enumerate(tournament.entrants) if entrant.player}
    running = [players.intersection(tournament.fixtures[n].entrants) for n in tournament.in_play]
    busy, unwatched = set[int]().union(*running), running.count(set())
    opening = []
    for number in tournament.unopened:
        if unwatched >= UNWATCHED_TABLES and players <= busy and not tournament.absent:
            break
        seated = players.intersection(tournament.fixtures[number].entrants)
        # Two who are both away still take turns, or all their tables would open at once.
        needed = seated - tournament.absent or seated
        is_free = not needed & busy if seated else unwatched < UNWATCHED_TABLES
        if is_free:
            opening.append(facts.TableOpened(number))
            busy |= seated
            unwatched += not seated
    return opening


def _require_waiting(tournament: Tournament, action: str) -> None:
    if tournament.status != "waiting":
        detail = f"the tournament is {tournament.status}; {action} needs one that is waiting"
        raise Refusal(Cause.WRONG_STATUS, detail)


def _require_organiser(tournament: Tournament, handle: str, action: str) -> None:
    if handle != tournament.terms.organiser:
        detail = f"only {tournament.terms.organiser}, who organises the tournament, may {action}"
        raise Refusal(Cause.NOT_HOST, detail)


def _require_room(terms: facts.Announced, entrants: int) -> None:
    if entrants > ENTRANTS:
        detail = f"a tournament takes at most {ENTRANTS} entrants, its `bots` included"
        raise Refusal(Cause.TOURNAMENT_FULL, detail)
    entrants = max(entrants, terms.seats)
    tables = terms.rounds * schedule.tables_a_round(entrants, terms.seats)
    if tables > TABLES:
        detail = f"{entrants} entrants would play {tables} tables in {terms.rounds} `rounds`"
        raise Refusal(Cause.TOURNAMENT_FULL, f"{detail}, and a tournament has at most {TABLES}")
