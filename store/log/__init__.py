"""The event log. A table, a player and a tournament are each one hash-chained Redis stream."""
