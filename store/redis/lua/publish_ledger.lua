#!lua flags=allow-oom
-- Moves entries from the queue into tiles, and publishes the new size and root, unless another
-- process has been quicker. Both would write the same, since the queue's order is fixed.
local head, queue, tiles = unpack(KEYS)
local size, taken, root, channel = unpack(ARGV)

if (redis.call('HGET', head, 'size') or '0') ~= size then return false end
redis.call('HSET', tiles, unpack(ARGV, 5))
redis.call('HSET', head, 'size', size + taken, 'root', root)
redis.call('LTRIM', queue, taken, -1)
redis.pcall('PUBLISH', channel, size + taken)
return true
