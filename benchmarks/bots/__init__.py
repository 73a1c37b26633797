"""How fast the bots search and how well they play."""
