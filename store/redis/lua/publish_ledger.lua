#!lua flags=allow-oom
-- Moves entries from the queue into tiles, and publishes the new size and root, unless another
-- process has been quicker. Both would write the same, since the queue's order is fixed.
local head, queue, digests, tiles = unpack(KEYS)
local before, size, root, taken, channel = unpack(ARGV)

if (redis.call('HGET', head, 'size') or '0') ~= before then return false end
for at = 6, #ARGV, 2 do redis.call('HSET', tiles, ARGV[at], ARGV[at + 1]) end
redis.call('HSET', head, 'size', size, 'root', root)
redis.call('LTRIM', queue, taken, -1)
if redis.call('EXISTS', queue) == 0 then redis.call('UNLINK', digests) end
redis.pcall('PUBLISH', channel, size)
return true
