#!lua
-- Puts a request for advice on its agenda, unless it is answered or there already.
local agenda, workers, answer = unpack(KEYS)
local kind, subject, now, bound = unpack(ARGV)

if redis.call('EXISTS', answer) == 1 then return 'asked' end
if redis.call('ZCOUNT', workers, now, '+inf') == 0 then return 'no worker' end
if redis.call('ZSCORE', agenda, subject) then return 'asked' end
if redis.call('ZCARD', agenda) >= tonumber(bound) then return 'full' end
redis.call('ZADD', agenda, now, subject)
redis.pcall('PUBLISH', 'drey:due', kind .. ' 0 ' .. now)
return 'asked'
