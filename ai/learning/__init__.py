"""Learned judgement at play: small nets over what a seat can know. Nothing here knows a game."""
