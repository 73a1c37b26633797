#!lua
-- Stores what the ledger's next entries did to standings and leaderboards, with the count of
-- entries rated, unless another process has been quicker.
local standings, boards = unpack(KEYS)
local position, before, after, changed, dropped, added = unpack(cmsgpack.unpack(ARGV[1]))

if tonumber(redis.call('HGET', standings, position) or 0) ~= before then return end
-- Whatever is there before the first entry is another model's.
if before == 0 then redis.call('UNLINK', standings, boards) end
redis.call('HSET', standings, position, after)
for handle, standing in pairs(changed) do redis.call('HSET', standings, handle, standing) end
for _, member in ipairs(dropped) do redis.call('ZREM', boards, member) end
for _, member in ipairs(added) do redis.call('ZADD', boards, 0, member) end
