"""Tournaments: who meets whom and who leads, as a stream of events."""
