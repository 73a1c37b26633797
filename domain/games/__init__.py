"""The rules of each game, a folder each, and the two faces that every game has."""
