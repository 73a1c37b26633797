"""Makes every bot's move again, from what its seat saw and nothing else."""

from collections.abc import Sequence

from msgspec.json import encode

from drey.ai.bot import BOT_VERSION, Bot
from drey.audit.report import BotProof, Doubt, Unsound
from drey.domain.events import Event
from drey.domain.facts import MoveMade, TableStarted
from drey.domain.secrecy import seen_by
from drey.domain.secret import Secret
from drey.domain.terms import Level, Seat


def prove_bots(events: Sequence[Event], secret: Secret) -> BotProof:
    """`events` have passed the referee, so a move is labelled human only on a person's seat."""
    bots: dict[Seat, tuple[Bot, int]] = {}
    levels: Sequence[Level] = ()
    proved, doubts = 0, []
    for place, event in enumerate(events):
        fact = event.data
        if isinstance(fact, TableStarted):
            levels = fact.levels
        if not isinstance(fact, MoveMade) or fact.by == "human":
            continue
        if fact.fallback:
            doubts.append(Doubt(event.version, "a fallback, played in place of a search"))
        elif fact.bot_version != BOT_VERSION:
            reason = f"by bot version {fact.bot_version}, and this Drey has {BOT_VERSION}"
            doubts.append(Doubt(event.version, reason))
        else:
            bot, observed = bots.get(fact.seat) or (Bot(fact.seat), 0)
            for earlier in events[observed:place]:
                bot.observe(seen_by(fact.seat, earlier))
            bots[fact.seat] = bot, place
            move = bot.choose(levels[fact.seat], secret.bot_seed(fact.ply))
            if move != fact.move:
                chosen, played = encode(move).decode(), encode(fact.move).decode()
                detail = (
                    f"from what seat {fact.seat} saw, its {levels[fact.seat]} bot plays {chosen}"
                )
                raise Unsound(event.version, "bot", f"{detail}, not {played}")
            proved += 1
    return BotProof(proved, doubts)
