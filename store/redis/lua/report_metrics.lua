#!lua flags=allow-oom
-- Adds one process's counts to the totals, once, and notes its gauges.
local totals, processes = KEYS[1], KEYS[2]
local process, report = ARGV[1], ARGV[2]
if redis.call('HGET', processes, process) == report then return end
for index = 3, #ARGV, 2 do redis.call('HINCRBYFLOAT', totals, ARGV[index], ARGV[index + 1]) end
redis.call('HSET', processes, process, report)
