"""Trüffeln Schnüffeln, by Rudi Hoffmann."""
