"""Backing up, restoring, archiving and reindexing."""
