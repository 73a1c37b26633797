#!lua flags=allow-oom
-- Gives a due entry another time, and tells the dispatchers. If a time is expected, an entry that
-- has been written since is left alone.
local agenda = KEYS[1]
local member, expected, wanted, channel, news = unpack(ARGV)

local time = tonumber(redis.call('ZSCORE', agenda, member))
if not time then return false end
if expected ~= '' and time ~= tonumber(expected) and time ~= tonumber(wanted) then return false end
redis.call('ZADD', agenda, wanted, member)
redis.pcall('PUBLISH', channel, news)
return true
