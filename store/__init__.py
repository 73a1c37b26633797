"""What is kept in Redis and the archive: the event log, and all that derives from it."""
