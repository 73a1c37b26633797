#!lua
-- Counts a table among a caller's running ones, if it is counted already or there is room.
local running = KEYS[1]
local id, now, limit, seconds = unpack(ARGV)

if not redis.call('ZSCORE', running, id) and redis.call('ZCARD', running) >= tonumber(limit) then
  return false
end
redis.call('ZADD', running, now, id)
redis.call('EXPIRE', running, seconds)
return true
