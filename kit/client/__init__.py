"""`drey.Client` and `drey.AsyncClient`: the API, the cut, signatures and the check of each game."""
