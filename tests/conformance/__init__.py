"""What every registered game must do. A game joins in by its `tests/domain/games/ID/oracle.py`.

- Random play: components are conserved, someone can move, listed moves are accepted and others
  refused, the game ends, and folding the events gives the live state.
- Twin tables: two tables that differ only in what a viewer cannot see give that viewer the same
  views, events and refusals. Every viewer gets a twin at every ply, up to the 200th.
- Words: every fact reads as a sentence for every viewer, labels differ, boards fit in 60 columns,
  and a barred move's reason is the referee's.
- Sampled worlds: they vary, conserve the components, and give the seat its real view.
- Compiled code: it plays the same games and makes the same bot moves as the source.
- Golden playthrough: `golden/ID.txt`, a game with every seat's view, still comes out the same.
"""
