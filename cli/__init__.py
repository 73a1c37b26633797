"""The `drey` command: the one place that wires the rest together."""
