#!lua flags=allow-oom
-- Counts calls in a window that opens with the first of them. A full Redis can still be read from.
-- LT leaves an open window as it is, unless a step back of Redis's clock has lengthened it.
local count = redis.call('INCRBY', KEYS[1], ARGV[1])
redis.call('PEXPIRE', KEYS[1], ARGV[2], 'LT')
return {count, redis.call('PTTL', KEYS[1])}
