#!lua flags=allow-oom
-- Deletes all that derives from a player's tables. The field that is left stops `write_feed`.
redis.call('UNLINK', unpack(KEYS))
redis.call('HSET', KEYS[1], ':erased', 1)
