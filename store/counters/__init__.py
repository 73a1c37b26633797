"""Counts that all processes share, and that may be lost."""
