"""How each game is played well, a folder each."""
