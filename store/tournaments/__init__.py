"""Tournaments in Redis: their journals and lists, and what opens their tables."""
