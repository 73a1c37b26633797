"""Sneaky Squirrels, by Joe Kell."""
