"""Bots for Sneaky Squirrels."""
