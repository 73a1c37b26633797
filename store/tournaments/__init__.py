"""Tournaments in Redis."""
