"""Reaching Redis: the names of its keys, its scripts, connections, and a local server."""
