"""An `ENCODING` for each game, in the module with its id."""
