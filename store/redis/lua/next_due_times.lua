#!lua flags=no-writes
-- The earliest time on each agenda.
local times = {}
for index, agenda in ipairs(KEYS) do
  times[index] = redis.call('ZRANGE', agenda, 0, 0, 'WITHSCORES')[2] or false
end
return times
