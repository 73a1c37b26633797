#!lua
-- Takes one of a limited number of places, if it is held already or there is room. With no id it
-- only looks for room. First it frees the claims named last, unless they were renewed since.
-- Answers with nothing if there was room, and otherwise with all the claims and their times.
local claims = KEYS[1]
local id, now, most = unpack(ARGV)

for at = 4, #ARGV, 2 do
  if redis.call('ZSCORE', claims, ARGV[at]) == ARGV[at + 1] then redis.call('ZREM', claims, ARGV[at]) end
end
if not redis.call('ZSCORE', claims, id) and redis.call('ZCARD', claims) >= tonumber(most) then
  return redis.call('ZRANGE', claims, 0, -1, 'WITHSCORES')
end
if id ~= '' then redis.call('ZADD', claims, now, id) end
