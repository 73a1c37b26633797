"""The followers of the outboxes, which turn news into feeds, ledger entries and results."""
