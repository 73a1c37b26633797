"""Hints and reviews: what a bot makes of a person's moves."""
