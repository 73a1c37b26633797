"""Decisions with a clearly best move: stored, shown and judged with no search."""
