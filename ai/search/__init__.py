"""The search, and what it asks of a game. Nothing here knows any one game.

- Availability. A move is weighed against the number of worlds that allowed it.
- Equal luck. The nth visit to each of the bot's moves meets the same world and the same dice.
- Outlooks. Deeper choices are told apart by what the seat to move would see by then.
- Fair rivals. An imagined rival reads only what its seat could know. Rivals get nodes of their own
  only in truffles: elsewhere those nodes would learn the bot's hand, which every world shares.
- No tells. At a table a bot spends its whole budget, and answers that could betray a card are made
  by rule, too quickly to time. The arena and the auditor stop once the leader cannot be overtaken,
  which gives the same move.

A game supplies `Knowledge`, `Worlds`, `Tactics` and a `Plan` for each level, and names them in its
`ai/games/ID/levels.py`.

In a compiled inner loop, mypyc makes a Python object for a loop variable named `_`, and for a
conditional such as `0 if c else n` where `n` is an `i64`. Name the variable, and write `i64(0)`.
"""
