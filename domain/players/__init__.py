"""Players: a handle and its tokens, as a stream of events."""
