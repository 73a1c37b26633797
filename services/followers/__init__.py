"""The followers of the outboxes, which turn news into feeds, ledger entries and results.

An append adds news when a table begins or ends, for what concerns a player at it, when a tournament
changes, and when an account is closed or barred. A move among guests adds none.

Each follower keeps its own cursor in each shard, so one that fails holds up no other, and the
outbox is trimmed behind the slowest. A follower may see an entry twice, so each effect is keyed and
written in one step with its key. An entry whose event a failover took back is dropped.
"""
