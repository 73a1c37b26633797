"""HTTP in, views out."""
