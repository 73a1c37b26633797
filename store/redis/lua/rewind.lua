#!lua flags=allow-oom
-- Makes the turn of each table whose last event lies ahead of the clock due now. A worker that
-- finds such a turn not to be due after all marks it afresh.
local idle, now, ahead = KEYS[1], ARGV[1], ARGV[2]

for _, id in ipairs(redis.call('ZRANGE', idle, ahead, '+inf', 'BYSCORE')) do
  for index = 2, #KEYS do redis.call('ZADD', KEYS[index], 'XX', 'LT', now, id) end
end
