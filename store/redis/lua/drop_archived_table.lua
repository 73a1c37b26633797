#!lua flags=allow-oom
-- Removes the stream of a table that is in the archive, and its entry among those that have ended.
redis.call('ZREM', KEYS[2], ARGV[1])
return redis.call('UNLINK', KEYS[1])
