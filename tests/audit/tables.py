"""Honest tables at which everything happens that can."""

import random
from functools import cache

from drey.ai.bot import Bot
from drey.domain.catalog import GAMES
from drey.domain.record.facts import Identity, Invitation
from drey.domain.record.secret import Secret
from drey.domain.record.signing import ServerKey
from drey.domain.table import commands, rematch
from drey.domain.table.local import LocalTable
from drey.domain.table.opening import options_from
from drey.domain.terms import HOST
from tests.domain.tables import pledge, reveal

KEY = ServerKey(bytes(range(32)))
DAWN = 1_800_000_000_000
TURN_SECONDS = 60


def seated(game, seed=1, *, secret=None, options=None, names=("Zoë 🐿", "Bo"), **terms):
    """Two people who gave entropy, at a table of three that has not started."""
    create = commands.Create(
        table=f"{game}-{seed}",
        game=game,
        seats=3,
        options=options_from(game, options or {}),
        name=names[0],
        bot_level="easy",
        turn_seconds=TURN_SECONDS,
        hints=True,
        **terms,
    )
    local = LocalTable(create, secret or Secret.from_seed(seed), KEY, DAWN)
    local.submit(commands.Join("Passer-by", entropy="first"))
    local.submit(commands.Leave(local.holder(1)))
    local.submit(commands.Join(names[1], entropy="dés 🎲"))
    return local


def started(game, seed=1, **terms):
    local = seated(game, seed, **terms)
    local.submit(commands.Start(HOST, entropy="last"))
    return local


def searched_move(local):
    seat = local.table.to_move
    bot = Bot(seat)
    for event in local.seen_by(seat):
        bot.observe(event)
    seed = local.secret.bot_seed(local.table.ply)
    return bot.choose(local.table.seats[seat].level, seed)


def step(local, *, search=False, **labels):
    """One move. People play at random, and so do bots unless they are to `search`."""
    table = local.table
    local.now += 1500
    move = random.Random(f"{table.id} {table.ply}").choice(local.legal_moves())
    if table.bot_to_move is None:
        return local.play(move)
    labels = {"bot_version": table.game.bot_version, **labels}
    move = searched_move(local) if search else move
    return local.submit(commands.MakeBotMove(table.ply, move, **labels))


def play_until(local, condition, *, search=False):
    while not condition(local.table):
        step(local, search=search)
    return local


def play_out(local, *, search=False):
    return play_until(local, lambda table: table.is_over, search=search)


def give_up(local):
    for seat in local.table.seats_of("human"):
        local.submit(commands.Abandon(local.holder(seat)))
    return local


def stir(local, *, search=False):
    """Chat, a hint, a wish to abandon, a leaving and a return, and timeouts up to a handover."""
    guest = local.holder(1)
    local.submit(commands.Chat(guest, 'Viel Glück, "друзья" \\ 頑張って 🌰'))
    play_until(local, lambda table: table.to_move == 0, search=search)
    local.submit(commands.AskHint(HOST))
    local.submit(commands.Abandon(HOST))
    step(local)
    local.submit(commands.Leave(guest))
    play_until(local, lambda table: table.to_move == 1, search=search)
    step(local, search=search)
    local.submit(commands.Return(guest))
    while local.table.seats[1].controller == "human":
        play_until(local, lambda table: table.to_move == 1 and table.deadline, search=search)
        local.now += TURN_SECONDS * 1000
        local.submit(commands.TimeOut())
    local.submit(commands.Return(guest))
    return local


@cache
def eventful(game):
    """A finished table that many tests share, and none may change."""
    return play_out(stir(started(game)))


def parted(game):
    """What `eventful` has no room for: a decline, a cut, a called clock and a resignation."""
    invited = [Invitation(1, "Cy")]
    create = commands.Create(
        table=game, game=game, seats=2, name="Ann", invitations=invited, cut=True
    )
    local = LocalTable(create, Secret.from_seed(1), KEY, DAWN)
    for command in (commands.Decline("Cy"), commands.Join("Bo", cut=True), commands.Start(HOST)):
        local.submit(command)
    pledge(local, 0)
    local.now = local.table.deadline
    local.submit(commands.TimeOut())
    reveal(local, 0)
    waiting = local.holder(1 - local.table.to_move)
    local.submit(commands.Abandon(waiting))
    local.submit(commands.PlayOn(waiting))
    local.submit(commands.CallClock(waiting, TURN_SECONDS))
    local.submit(commands.Resign(waiting))
    return local


def asked_again(old):
    """A rematch of two guests, which one declines and the other claims."""
    terms = rematch.terms_after(old, rematch.OldPlayer.at(old, HOST), "again")
    local = LocalTable(terms, Secret.from_seed(2), KEY, DAWN)
    local.submit(commands.DeclineRematch(1))
    local.submit(commands.Claim(HOST, Identity("Ann", "person")))
    local.submit(commands.Abandon(HOST))
    return local


@cache
def brief(game="nuts"):
    """Like `eventful`, but abandoned after a few moves."""
    local = started(game)
    local.submit(commands.Chat(HOST, "Grüße 🌰"))
    return give_up(play_until(local, lambda table: table.ply == 6))


EVERY_GAME = sorted(GAMES)
