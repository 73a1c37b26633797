#!lua flags=allow-oom
-- Deletes a feed, unless it has had an item since the given one. That one's cursor stays good.
if #redis.call('XRANGE', KEYS[1], '(' .. ARGV[1], '+', 'COUNT', 1) == 0 then redis.call('UNLINK', KEYS[1]) end
