"""A table in words, for one viewer. Each game has its own `words.py` too."""
