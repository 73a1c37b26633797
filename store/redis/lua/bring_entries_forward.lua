#!lua flags=allow-oom
-- Whatever lies beyond a time in the first set becomes due now in the others. Answers with how many.
local times, now, ahead = KEYS[1], ARGV[1], ARGV[2]

local ids = redis.call('ZRANGE', times, ahead, '+inf', 'BYSCORE')
for _, id in ipairs(ids) do
  for index = 2, #KEYS do redis.call('ZADD', KEYS[index], 'XX', 'LT', now, id) end
end
return #ids
