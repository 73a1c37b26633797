"""Playing a bot at a server, as a registered player. It is a client like any other."""
