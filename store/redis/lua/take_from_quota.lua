#!lua
-- Takes one of a limited number of places, if it is held already or there is room. With no id it
-- only looks for room. First it frees the places named last, unless they were renewed since.
-- Answers with nothing if there was room, and otherwise with all the places and their times.
local places = KEYS[1]
local id, now, most = unpack(ARGV)

for at = 4, #ARGV, 2 do
  if redis.call('ZSCORE', places, ARGV[at]) == ARGV[at + 1] then redis.call('ZREM', places, ARGV[at]) end
end
if not redis.call('ZSCORE', places, id) and redis.call('ZCARD', places) >= tonumber(most) then
  return redis.call('ZRANGE', places, 0, -1, 'WITHSCORES')
end
if id ~= '' then redis.call('ZADD', places, now, id) end
