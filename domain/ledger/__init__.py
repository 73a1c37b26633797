"""One append-only Merkle log of all tables, as C2SP specifies a tiled transparency log."""
