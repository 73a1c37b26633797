"""Reaching Redis: the names of its keys, its scripts, and connections."""
