"""The shapes of what callers send and of what they get."""
