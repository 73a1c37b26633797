"""Bots that have followed a table, and the dice for them."""

import hashlib

from drey.ai.bot import Bot
from drey.domain.dice import Dice


def seed_of(label):
    return hashlib.sha256(str(label).encode()).digest()


def bot_at(local, seat):
    bot = Bot(seat)
    for event in local.seen_by(seat):
        bot.observe(event)
    return bot


def samples(local, seat, count=100, recall=1.0):
    knowledge, dice = bot_at(local, seat).knowledge, Dice(seed_of("samples"))
    return [knowledge.worlds(recall, dice).sample(dice) for _ in range(count)]


def played(local, *moves):
    for move in moves:
        local.play(move)
    return local
