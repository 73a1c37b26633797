"""Reports and histories in words."""
