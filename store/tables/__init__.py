"""A table's stream: reading it, caching it, and the one path by which commands append to it."""
