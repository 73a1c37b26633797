"""Bots: a move from one seat's filtered events and a seed."""
