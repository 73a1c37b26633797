#!lua flags=allow-oom
-- Adds to a caller's counts, in a window that opens with the first of them, and answers with the
-- totals. With no counts it writes nothing. LT is as in count_calls.lua.
local usage, window = KEYS[1], ARGV[1]

for at = 2, #ARGV, 2 do redis.call('HINCRBY', usage, ARGV[at], ARGV[at + 1]) end
if #ARGV > 1 then redis.call('PEXPIRE', usage, window, 'LT') end
local stored, worked = unpack(redis.call('HMGET', usage, 'stored', 'worked'))
return {tonumber(stored or 0), tonumber(worked or 0), redis.call('PTTL', usage)}
