"""The ledger in Redis and in the archive, and the ratings that follow from it."""
