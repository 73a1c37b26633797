"""Pebbles: draw a secret pebble, keep it or draw once more, and the heaviest wins."""
