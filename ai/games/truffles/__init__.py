"""Bots for Trüffeln Schnüffeln."""
