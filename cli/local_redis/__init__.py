"""The Redis that `drey serve` runs itself: where it comes from, its process and its files."""
