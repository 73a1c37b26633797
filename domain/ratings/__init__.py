"""Ratings, which anyone can work out again from the ledger."""
