#!lua flags=allow-oom
-- Counts calls in a window that opens with the first of them. A full Redis can still be read from.
local count = redis.call('INCRBY', KEYS[1], ARGV[1])
redis.call('PEXPIRE', KEYS[1], ARGV[2], 'NX')
return {count, redis.call('PTTL', KEYS[1])}
