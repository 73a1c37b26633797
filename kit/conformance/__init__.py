"""The checks that `drey check-game` runs on a kit game."""
