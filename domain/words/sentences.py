"""What happens at any table, in words."""

from collections.abc import Sequence
from typing import Any

from msgspec import UNSET

from drey.domain.catalog import GAMES
from drey.domain.games.words import Words
from drey.domain.record import facts
from drey.domain.shapes import Fact
from drey.domain.table.state import SeatState
from drey.domain.terms import Ending, Seat
from drey.domain.voice import Voice, counted, listed, nth
from drey.domain.words.names import name_at

_ABANDONED = {
    "host": "by its host",
    "agreed": "by agreement",
    "idle": "after lying idle",
    "operator": "by the server's operator",
}
_RESIGNATIONS = {
    "asked": "resign",
    "left": "resign by leaving",
    "timeout": "lose on time",
    "idle": "resign by staying away",
}


def sentence(fact: Fact, words: Words[Any, Any], seats: Sequence[SeatState]) -> str:
    voice = words.voice

    def called(seat: Seat, name: str) -> str:
        # Before the start, somebody else may have had the seat.
        return voice.names[seat] if name == seats[seat].name else name_at(seat, name)

    match fact:
        case facts.MoveMade():
            made = words.made(fact.move)
            return voice.does(fact.seat, made + ", by a bot's hand" * (fact.by == "timeout"))
        case facts.TableCreated():
            table = "rated table" if fact.rated else "practice table" if fact.practice else "table"
            return f"A {table} of {GAMES[fact.game].name} is set for {fact.seats}."
        case facts.SeatTaken():
            aside = ", a program," if fact.player and fact.player.kind == "program" else ""
            return f"{called(fact.seat, fact.name)}{aside} sits down."
        case facts.SeatVacated() if fact.by_host:
            return f"The host frees the {nth(fact.seat)} seat."
        case facts.SeatVacated():
            return f"The {nth(fact.seat)} seat is free again."
        case facts.InvitationDeclined():
            return f"{fact.handle} declines the invitation."
        case facts.RematchDeclined():
            return f"The guest who had the {nth(fact.seat)} seat declines the rematch."
        case facts.SeatClaimed(seat, player):
            whose = "The host" if seat is None else f"The guest in the {nth(seat)} seat"
            return f"{whose} is now the player {player.handle}."
        case facts.TableStarted():
            bots = listed(f"{voice.names[seat]} ({fact.levels[seat]})" for seat in fact.bots)
            return f"The game starts{f', with {bots}' if bots else ''}."
        case facts.CutTimedOut(step, awaited):
            late = listed(map(voice.whom, awaited))
            return f"The cut goes on without a {step} from {late}."
        case facts.PileShuffled():
            order = "" if fact.order is UNSET else f": {', '.join(fact.order)}"
            return f"The {fact.pile.replace('_', ' ')} pile of {fact.size} is shuffled{order}."
        case facts.ChatSent(seat, name, text):
            return f"{'The host' if seat is None else called(seat, name or '')} says: {text}"
        case facts.TableEnded():
            return _last_word(fact, voice, seats)
    return _of_a_seat(fact, voice) or words.sentence(fact)


def _of_a_seat(fact: Fact, voice: Voice) -> str | None:
    match fact:
        case facts.PlayBegan(seat):
            return voice.does(seat, "go first")
        case facts.CutPledged(seat):
            return voice.does(seat, "pledge a cut")
        case facts.CutRevealed(seat):
            return voice.does(seat, "cut the cards")
        case facts.HintAsked(seat):
            return voice.does(seat, "ask for a hint")
        case facts.TurnTimedOut(seat):
            return voice.does(seat, "run out of time")
        case facts.ClockCalled(seat, by, seconds):
            return voice.does(by, f"give {voice.whom(seat)} {counted(seconds, 'second')} to move")
        case facts.SeatHandedOver(seat, reason):
            why = "step away" if reason == "left" else "keep running out of time"
            return f"{voice.does(seat, why)} A bot takes over."
        case facts.SeatTakenBack(seat):
            return voice.does(seat, "are back")
        case facts.SeatResigned(seat, how):
            return voice.does(seat, _RESIGNATIONS[how])
        case facts.AbandonAsked(seat):
            return voice.does(seat, "ask to abandon the game")
        case facts.AbandonWithdrawn(seat):
            return voice.does(seat, "want to play on after all")
    return None


def verdict(
    result: facts.Result | None, ending: Ending, voice: Voice, seats: Sequence[SeatState]
) -> str:
    if result is None:
        return f"The table is abandoned {_ABANDONED[ending]}."
    win = "win"
    if ending == "resigned":
        given_up = {occupant.resignation for occupant in seats if occupant.resigned}
        win = "win on time" if given_up == {"timeout"} else "win by resignation"
    match sorted(result.winners, key=lambda seat: seat != voice.you):
        case []:
            return "Nobody wins."
        case [winner]:
            return voice.does(winner, win)
        case winners:
            return f"{listed(map(voice.who, winners))} {win}."


def _last_word(fact: facts.TableEnded, voice: Voice, seats: Sequence[SeatState]) -> str:
    said = verdict(fact.result, fact.reason, voice, seats)
    if fact.result is None:
        return said
    scores = (f"{score} for {voice.whom(seat)}" for seat, score in enumerate(fact.result.scores))
    return f"{said} Scores: {', '.join(scores)}."
