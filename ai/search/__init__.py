"""The search, and what it asks of a game. Nothing here knows any one game."""
