#!lua flags=allow-oom
-- Moves the end of a lease, unless its mark has been written since. With news, it wakes the workers.
local agenda = KEYS[1]
local member, held, wanted, news = unpack(ARGV)

local time = tonumber(redis.call('ZSCORE', agenda, member))
if not time then return 'settled' end
if time ~= tonumber(held) and time ~= tonumber(wanted) then return 'lost' end
redis.call('ZADD', agenda, wanted, member)
if news then redis.pcall('PUBLISH', 'drey:due', news) end
return 'moved'
