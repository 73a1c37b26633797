"""The game kit: a game in plain Python, from which all else about it is derived."""
