"""How each game is played well, a folder each.

Each version is frozen in `ID/vN/`, which import-linter keeps from using a later one. The search and
the nets are shared, so a new feature of them must be off in older plans. Each game counts its own
versions.

To change a move, raise the game's `bot_version` in `domain/games/ID/game.py`, add an entry to its
`VERSIONS`, run `python -m tests.audit.freeze`, and put the ratings that `python -m
benchmarks.ratings` fits to fresh games into its `level_ratings`.
"""
