#!lua
-- Puts a request for advice on its agenda, unless it is answered or there already.
-- With no subject it only says whether there would be room.
local agenda, callers, answer = unpack(KEYS)
local kind, subject, caller, now, bound, has_worker, channel = unpack(ARGV)

if redis.call('EXISTS', answer) == 1 then return 'asked' end
if has_worker == '0' then return 'no worker' end
if redis.call('ZSCORE', agenda, subject) then return 'asked' end

local room, own = tonumber(bound) - redis.call('ZCARD', agenda), 0
if room <= 0 then return 'full' end
for _, member in ipairs(redis.call('ZRANGE', agenda, 0, -1)) do
  if redis.call('HGET', callers, member) == caller then own = own + 1 end
end
-- So whoever asks most leaves as much room to the others as they take.
if own >= room then return 'too many' end
if subject == '' then return 'room' end

redis.call('ZADD', agenda, now, subject)
redis.call('HSET', callers, subject, caller)
redis.pcall('PUBLISH', channel, kind .. ' 0 ' .. now)
return 'asked'
