"""The one way in which anything hears of many tables: each shard's outbox, and its followers."""
