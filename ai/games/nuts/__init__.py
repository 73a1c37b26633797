"""Bots for Hide Your Nuts."""
