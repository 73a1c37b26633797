#!lua flags=allow-oom
-- Whatever lies beyond a time in the first set becomes due now in the others.
local times, now, ahead = KEYS[1], ARGV[1], ARGV[2]

for _, id in ipairs(redis.call('ZRANGE', times, ahead, '+inf', 'BYSCORE')) do
  for index = 2, #KEYS do redis.call('ZADD', KEYS[index], 'XX', 'LT', now, id) end
end
